// The reference answer of the transforms: the defining sum in long double. It shares no code with what it checks.
#pragma once

#include <complex>

#include "core/workload/workload.hpp"

namespace isoscope {

/// A small problem is compared whole. A large one is compared at its two ends and at one random output in each of
/// 16 to 512 equal stretches. All outputs must be finite, and together have the energy that Parseval's theorem gives,
/// which shows up a band of outputs that no sample fell in.
ErrorCheck fourier_reference(const Problem& problem, std::span<const std::byte> input);

/// The outputs that are compared, of a problem with that many in transforms of n points.
std::vector<std::int64_t> sampled_outputs(std::int64_t outputs, std::int64_t n);

/// How many bins of the whole spectrum a bin of the half spectrum stands for: itself and, mostly, its mirror image.
inline int mirror_weight(std::int64_t k, std::int64_t side) {
    return k == 0 || 2 * k == side ? 1 : 2;
}

/// The place along each side of a point that is that far into an array.
Sides place_of(std::int64_t index, const Sides& sides);

/// A block of an array: its first place along each side, and its own sides.
struct Box {
    Sides first;
    Sides sides;
};

/// The terms of X[bin] that come from `x`, which holds a box of an array with those sides. Its values are real or
/// complex.
template <class Value>
std::complex<long double> partial_bin(std::span<const Value> x, const Box& box, const Sides& bin, const Sides& sides);

}  // namespace isoscope
