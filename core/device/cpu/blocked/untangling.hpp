// A real sequence of 2m points is transformed as m complex ones, with its even points as their real parts. Each pair of
// bins k and m − k of that transform then gives the same pair of the real sequence's.
#pragma once

#include "core/device/cpu/blocked/roots.hpp"
#include "core/device/cpu/dft_kernel.hpp"

namespace isoscope {

class Untangling {
public:
    explicit Untangling(const Problem& problem, Instructions instructions = supported_instructions().back());

    /// In place, for some k from 0 to m/2. For r2c it follows the complex transform. For c2r it comes first, and
    /// leaves the points in mirrored order, so that a forward transform does the work of the inverse.
    void run(std::byte* bins, Range pairs) const { run_(*this, bins, pairs); }

private:
    template <class Real, int Bytes>
    static void run_with(const Untangling& self, std::byte* const& bytes, const Range& pairs);

    void (*run_)(const Untangling& self, std::byte* const& bytes, const Range& pairs) = nullptr;
    Problem problem_;
    Roots roots_;
    /// The first few roots, in the problem's precision.
    std::vector<std::byte> first_roots_;
};

}  // namespace isoscope
