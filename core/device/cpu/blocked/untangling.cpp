#include "core/device/cpu/blocked/untangling.hpp"

#include "core/device/cpu/blocked/packed.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

constexpr std::int64_t run_pairs = 256;

/// One vector of pairs: the bins that rise from `low`, and those that fall from `high`. Their twiddles are `turn` times
/// each of `roots`.
template <class Real, int Bytes>
void untangle(std::complex<Real>* low, std::complex<Real>* high, const std::byte* roots, std::complex<Real> turn,
              bool is_inverse) {
    using Points = Packed<Real, Bytes>;
    auto* const lower = reinterpret_cast<std::byte*>(low);
    auto* const upper = reinterpret_cast<std::byte*>(high + 1) - Bytes;
    const Points a = Points::at(lower);
    const Points b = Points::at(upper).mirrored().conjugate();
    // Mirroring the order turns the inverse's conjugate twiddles and its exchange of i and −i into the same sum.
    const auto scaled = [&](const Points& x) { return is_inverse ? x.conjugate() : x.scaled(0.5); };
    const Points even = scaled(a + b);
    const Points twiddles = Points::at(roots).times(turn.real(), turn.imag());
    const Points turned = scaled((a - b).times_minus_i()).times(twiddles);
    Points::Base::store(lower, (even + turned).value, false);
    Points::Base::store(upper, (even - turned).conjugate().mirrored().value, false);
}

}  // namespace

Untangling::Untangling(const Problem& problem, Instructions instructions) : problem_(problem), roots_(problem.n) {
    for (std::int64_t k = 0; k < run_pairs; ++k) append_complex(first_roots_, roots_(k), problem.precision);
    in_precision(problem_, [&]<class Real>(Real) {
        run_ = with_vectors(instructions, []<int Bytes>() -> decltype(run_) {
            return Compiled<Bytes>::template call<run_with<Real, Bytes>>;
        });
    });
}

template <class Real, int Bytes>
void Untangling::run_with(const Untangling& self, std::byte* const& bytes, const Range& pairs) {
    constexpr int point_bytes = 2 * sizeof(Real);
    auto* const bins = reinterpret_cast<std::complex<Real>*>(bytes);
    const std::int64_t m = self.problem_.n / 2;
    const bool is_inverse = self.problem_.transform == TransformKind::c2r;
    const std::int64_t end = pairs.first + pairs.count;
    if (pairs.first == 0) {
        const Real a = bins[0].real();
        const Real b = is_inverse ? bins[m].real() : bins[0].imag();
        bins[0] = {a + b, is_inverse ? a - b : 0};
        if (!is_inverse) bins[m] = a - b;
    }
    // The middle bin is its own partner, and is written twice.
    for (std::int64_t k = std::max<std::int64_t>(pairs.first, 1); k < end;) {
        const std::complex<Real> turn(self.roots_(k));
        const std::byte* roots = self.first_roots_.data();
        const std::int64_t last = std::min(k + run_pairs, end);
        for (; k + Bytes / point_bytes <= last; k += Bytes / point_bytes, roots += Bytes)
            untangle<Real, Bytes>(bins + k, bins + m - k, roots, turn, is_inverse);
        for (; k < last; ++k, roots += point_bytes)
            untangle<Real, point_bytes>(bins + k, bins + m - k, roots, turn, is_inverse);
    }
}

}  // namespace isoscope
