#include "core/device/cpu/blocked/untangling.hpp"

#include "core/device/cpu/instruction_sets.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

constexpr std::int64_t run_pairs = 256;

/// `low` rises from bin k and `high` falls from bin m − k. Their twiddles are `turn` times each of `roots`.
template <class Real>
[[gnu::always_inline]] inline void untangle_pairs(Real* __restrict low, Real* __restrict high, const Real* roots,
                                                  std::complex<Real> turn, std::int64_t count, bool is_inverse) {
    // Mirroring the order turns the inverse's conjugate twiddles and its exchange of i and −i into the same sum.
    const Real scale = is_inverse ? 1 : 0.5;
    const Real sign = is_inverse ? -1 : 1;
    for (std::int64_t j = 0; j < count; ++j) {
        const Real w_re = turn.real() * roots[2 * j] - turn.imag() * roots[2 * j + 1];
        const Real w_im = turn.real() * roots[2 * j + 1] + turn.imag() * roots[2 * j];
        const Real even_re = scale * (low[2 * j] + high[-2 * j]);
        const Real even_im = sign * scale * (low[2 * j + 1] - high[1 - 2 * j]);
        const Real odd_re = scale * (low[2 * j + 1] + high[1 - 2 * j]);
        const Real odd_im = sign * scale * (high[-2 * j] - low[2 * j]);
        const Real turned_re = w_re * odd_re - w_im * odd_im;
        const Real turned_im = w_re * odd_im + w_im * odd_re;
        low[2 * j] = even_re + turned_re;
        low[2 * j + 1] = even_im + turned_im;
        high[-2 * j] = even_re - turned_re;
        high[1 - 2 * j] = turned_im - even_im;
    }
}

FOR_EACH_INSTRUCTION_SET void untangle(float* low, float* high, const float* roots, std::complex<float> turn,
                                       std::int64_t count, bool is_inverse) {
    untangle_pairs(low, high, roots, turn, count, is_inverse);
}

FOR_EACH_INSTRUCTION_SET void untangle(double* low, double* high, const double* roots, std::complex<double> turn,
                                       std::int64_t count, bool is_inverse) {
    untangle_pairs(low, high, roots, turn, count, is_inverse);
}

}  // namespace

Untangling::Untangling(const Problem& problem) : problem_(problem), roots_(problem.n) {
    for (std::int64_t k = 0; k < run_pairs; ++k) append_complex(first_roots_, roots_(k), problem.precision);
}

void Untangling::run(std::byte* bins, Range pairs) const {
    in_precision(problem_, [&]<class Real>(Real) { run(reinterpret_cast<std::complex<Real>*>(bins), pairs); });
}

template <class Real>
void Untangling::run(std::complex<Real>* bins, Range pairs) const {
    const std::int64_t m = problem_.n / 2;
    const bool is_inverse = problem_.transform == TransformKind::c2r;
    std::int64_t first = pairs.first;
    std::int64_t end = first + pairs.count;
    if (first == 0) {
        const Real a = bins[0].real();
        const Real b = is_inverse ? bins[m].real() : bins[0].imag();
        bins[0] = {a + b, is_inverse ? a - b : 0};
        if (!is_inverse) bins[m] = a - b;
        ++first;
    }
    // The middle bin is its own partner.
    if (end > first && 2 * (end - 1) == m) {
        --end;
        bins[end] = std::conj(bins[end]) * Real(is_inverse ? 2 : 1);
    }
    for (std::int64_t k = first; k < end; k += run_pairs) {
        untangle(reinterpret_cast<Real*>(bins + k), reinterpret_cast<Real*>(bins + m - k),
                 reinterpret_cast<const Real*>(first_roots_.data()), std::complex<Real>(roots_(k)),
                 std::min(run_pairs, end - k), is_inverse);
    }
}

}  // namespace isoscope
