#include "core/workload/fourier_reference.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

namespace isoscope {
namespace {

using Exact = std::complex<long double>;

Exact root_of_unity(std::int64_t j, std::int64_t k, std::int64_t n) {
    // Reducing the phase in integers keeps it exact at any size.
    const auto phase = static_cast<std::int64_t>(static_cast<__int128>(j) * k % n);
    return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * phase / n);
}

}  // namespace

template <class Real>
Exact partial_bin(std::span<const std::complex<Real>> x, std::int64_t first, std::int64_t k, std::int64_t n) {
    // Summing in blocks of √count needs 2·√count sines in place of count.
    const auto count = std::ssize(x);
    const auto block = static_cast<std::int64_t>(std::ceil(std::sqrt(count)));
    std::vector<Exact> roots(block);
    for (std::int64_t j = 0; j < block; ++j) roots[j] = root_of_unity(j, k, n);

    Exact total;
    for (std::int64_t start = 0; start < count; start += block) {
        long double re = 0;
        long double im = 0;
        for (std::int64_t j = 0; j < std::min(block, count - start); ++j) {
            re += x[start + j].real() * roots[j].real() - x[start + j].imag() * roots[j].imag();
            im += x[start + j].real() * roots[j].imag() + x[start + j].imag() * roots[j].real();
        }
        total += Exact(re, im) * root_of_unity(first + start, k, n);
    }
    return total;
}

template Exact partial_bin(std::span<const std::complex<float>>, std::int64_t, std::int64_t, std::int64_t);
template Exact partial_bin(std::span<const std::complex<double>>, std::int64_t, std::int64_t, std::int64_t);

std::vector<std::int64_t> sampled_outputs(std::int64_t outputs, std::int64_t n) {
    constexpr std::int64_t terms_to_sum = 1 << 22;
    const std::int64_t count = std::min(outputs, std::clamp<std::int64_t>(terms_to_sum / n, 16, 512));
    std::mt19937_64 random(n);
    std::vector<std::int64_t> indices;
    for (std::int64_t i = 0; i < count; ++i) {
        indices.push_back(std::uniform_int_distribution(outputs * i / count, outputs * (i + 1) / count - 1)(random));
    }
    if (indices.front() != 0) indices.push_back(0);
    if (indices[count - 1] != outputs - 1) indices.push_back(outputs - 1);
    return indices;
}

namespace {

template <class Real>
std::span<const std::complex<Real>> as_complex(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const std::complex<Real>*>(bytes.data()), bytes.size() / sizeof(std::complex<Real>)};
}

template <class Real>
ErrorCheck sampled_reference(std::int64_t n, std::span<const std::byte> input) {
    const auto x = as_complex<Real>(input);
    std::vector<std::pair<std::int64_t, Exact>> expected;
    for (const std::int64_t index : sampled_outputs(std::ssize(x), n)) {
        expected.emplace_back(index, partial_bin(x.subspan(index - index % n, n), 0, index % n, n));
    }
    return [expected = std::move(expected)](std::span<const std::byte> output) {
        const auto y = as_complex<Real>(output);
        if (!std::ranges::all_of(y, [](auto value) { return std::isfinite(value.real() + value.imag()); }))
            return std::nan("");
        long double distance = 0;
        long double length = 0;
        for (const auto& [index, value] : expected) {
            distance += std::norm(Exact(y[index]) - value);
            length += std::norm(value);
        }
        return static_cast<double>(std::sqrt(distance / length));
    };
}

}  // namespace

ErrorCheck fourier_reference(const Problem& problem, std::span<const std::byte> input) {
    return problem.precision == Precision::f32 ? sampled_reference<float>(problem.n, input)
                                               : sampled_reference<double>(problem.n, input);
}

}  // namespace isoscope
