#pragma once

#include <bit>
#include <complex>
#include <numbers>
#include <vector>

#include "core/workload/problem.hpp"

namespace isoscope {

/// exp(−2πi·k/n) for any k, as a product from two short tables.
class Roots {
public:
    explicit Roots(std::int64_t n) : n_(n), bits_((std::bit_width(static_cast<std::uint64_t>(n)) + 1) / 2) {
        const auto root = [n](std::int64_t k) {
            return std::complex<double>(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n));
        };
        for (std::int64_t k = 0; k < 1LL << bits_; ++k) fine_.push_back(root(k));
        for (std::int64_t k = 0; k < n; k += 1LL << bits_) coarse_.push_back(root(k));
    }

    std::complex<double> operator()(std::int64_t k) const {
        if (k >= n_) k %= n_;
        const auto a = fine_[k & ((1LL << bits_) - 1)];
        const auto b = coarse_[k >> bits_];
        // The library's product checks for infinities, at several times the cost.
        return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
    }

private:
    std::int64_t n_;
    int bits_;
    std::vector<std::complex<double>> fine_;
    std::vector<std::complex<double>> coarse_;
};

/// Sets one real of an array in that precision.
inline void set_real(std::byte* reals, std::int64_t index, double value, Precision precision) {
    if (precision == Precision::f32) {
        reinterpret_cast<float*>(reals)[index] = static_cast<float>(value);
    } else {
        reinterpret_cast<double*>(reals)[index] = value;
    }
}

inline void append_complex(std::vector<std::byte>& table, std::complex<double> value, Precision precision) {
    const std::size_t end = table.size();
    table.resize(end + Problem{.precision = precision}.complex_bytes());
    set_real(&table[end], 0, value.real(), precision);
    set_real(&table[end], 1, value.imag(), precision);
}

}  // namespace isoscope
