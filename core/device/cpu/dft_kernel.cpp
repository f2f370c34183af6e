// X[k] is the input's polynomial at w = exp(−2πi·k/n). Horner's rule evaluates it with four fused multiply-adds a term
// and no table look-up. The rounding of w grows with its power, so the rule is nested: w over blocks of 64 inputs, w⁶⁴
// over a segment's blocks, and the segment's power in double over the segments. Vector lanes hold bins.
#include "core/device/cpu/dft_kernel.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace isoscope {
namespace {

constexpr std::int64_t block = 64;
constexpr std::int64_t segment = 32 * block;
/// Bins that take their turns on one segment while it is in the first-level cache.
constexpr std::int64_t group_bins = 64;

/// `Chains` blocks are evaluated side by side, to hide the latency of the multiply-adds. Everything is inlined into a
/// function that is compiled for the right instructions.
template <class Real, int VectorBytes, int Chains>
struct Kernel {
    using Vector [[gnu::vector_size(VectorBytes)]] = Real;
    using Input = std::complex<Real>;
    static constexpr int lanes = VectorBytes / sizeof(Real);

    struct Complex {
        Vector re;
        Vector im;
    };

    /// sum = sum·w + (re, im)
    template <class Term>
    [[gnu::always_inline]] static void step(Complex& sum, const Complex& w, const Term& re, const Term& im) {
        const Vector next_re = (re - sum.im * w.im) + sum.re * w.re;
        sum.im = (im + sum.im * w.re) + sum.re * w.im;
        sum.re = next_re;
    }

    /// Folds the first `count` blocks of x into `sum`, the last block first.
    template <int Width>
    [[gnu::always_inline]] static void fold_blocks(Complex& sum, const Complex& w, const Complex& w_block,
                                                   const Input* x, std::int64_t count) {
        for (; count >= Width; count -= Width) {
            const Input* first = x + (count - Width) * block;
            std::array<Complex, Width> chains{};
#pragma GCC unroll 2
            for (std::int64_t j = block - 1; j >= 0; --j) {
#pragma GCC unroll 8
                for (int c = 0; c < Width; ++c)
                    step(chains[c], w, first[c * block + j].real(), first[c * block + j].imag());
            }
#pragma GCC unroll 8
            for (int c = Width - 1; c >= 0; --c) step(sum, w_block, chains[c].re, chains[c].im);
        }
        if constexpr (Width > 1) fold_blocks<Width / 2>(sum, w, w_block, x, count);
    }

    [[gnu::always_inline]] static void run_group(std::span<const std::complex<double>> roots, const Input* x, Input* y,
                                                 Range bins) {
        const auto n = std::ssize(roots);
        const auto vectors = (bins.count + lanes - 1) / lanes;
        std::array<Complex, group_bins / lanes> w{};
        std::array<Complex, group_bins / lanes> w_block{};
        std::array<double, group_bins> far_re{};
        std::array<double, group_bins> far_im{};
        for (std::int64_t b = 0; b < bins.count; ++b) {
            const std::int64_t k = bins.first + b;
            const auto set = [&](Complex& to, std::complex<double> root) {
                to.re[b % lanes] = static_cast<Real>(root.real());
                to.im[b % lanes] = static_cast<Real>(root.imag());
            };
            set(w[b / lanes], roots[k]);
            if (n > block) set(w_block[b / lanes], roots[k * block % n]);
            if (n > segment) {
                far_re[b] = roots[k * segment % n].real();
                far_im[b] = roots[k * segment % n].imag();
            }
        }

        std::array<double, group_bins> total_re{};
        std::array<double, group_bins> total_im{};
        for (std::int64_t start = (n - 1) / segment * segment; start >= 0; start -= segment) {
            const std::int64_t length = std::min(segment, n - start);
            for (std::int64_t v = 0; v < vectors; ++v) {
                Complex sum{};
                for (std::int64_t j = length - 1; j >= length / block * block; --j)
                    step(sum, w[v], x[start + j].real(), x[start + j].imag());
                fold_blocks<Chains>(sum, w[v], w_block[v], x + start, length / block);
                for (int lane = 0; lane < lanes; ++lane) {
                    const std::int64_t b = v * lanes + lane;
                    const double re = total_re[b] * far_re[b] - total_im[b] * far_im[b] + sum.re[lane];
                    total_im[b] = total_re[b] * far_im[b] + total_im[b] * far_re[b] + sum.im[lane];
                    total_re[b] = re;
                }
            }
        }
        for (std::int64_t b = 0; b < bins.count; ++b)
            y[bins.first + b] = {static_cast<Real>(total_re[b]), static_cast<Real>(total_im[b])};
    }
};

#if defined(__x86_64__)
template <class Real, class... Arguments>
[[gnu::target("avx512f,fma")]] void run_avx512(Arguments... arguments) {
    Kernel<Real, 64, 8>::run_group(arguments...);
}

template <class Real, class... Arguments>
[[gnu::target("avx2,fma")]] void run_avx2(Arguments... arguments) {
    Kernel<Real, 32, 4>::run_group(arguments...);
}
#endif

}  // namespace

std::string to_string(Instructions instructions) {
    return std::array{"portable", "AVX2", "AVX-512"}.at(static_cast<std::size_t>(instructions));
}

std::vector<Instructions> supported_instructions() {
    std::vector<Instructions> supported{Instructions::portable};
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) supported.push_back(Instructions::avx2);
    if (__builtin_cpu_supports("avx512f")) supported.push_back(Instructions::avx512);
#endif
    return supported;
}

std::vector<std::complex<double>> roots_of_unity(std::int64_t n) {
    std::vector<std::complex<double>> roots(n);
    // In long double, so that the rounding of the angle does not reach the roots.
    for (std::int64_t k = 0; k < n; ++k)
        roots[k] = std::complex<double>(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n));
    return roots;
}

template <class Real>
void direct_dft([[maybe_unused]] Instructions instructions, std::span<const std::complex<double>> roots,
                const std::complex<Real>* input, std::complex<Real>* output, Range bins) {
    for (std::int64_t done = 0; done < bins.count; done += group_bins) {
        const Range group{bins.first + done, std::min(group_bins, bins.count - done)};
        switch (instructions) {
#if defined(__x86_64__)
            case Instructions::avx512:
                run_avx512<Real>(roots, input, output, group);
                break;
            case Instructions::avx2:
                run_avx2<Real>(roots, input, output, group);
                break;
#endif
            default:
                Kernel<Real, 16, 4>::run_group(roots, input, output, group);
        }
    }
}

template void direct_dft(Instructions, std::span<const std::complex<double>>, const std::complex<float>*,
                         std::complex<float>*, Range);
template void direct_dft(Instructions, std::span<const std::complex<double>>, const std::complex<double>*,
                         std::complex<double>*, Range);

}  // namespace isoscope
