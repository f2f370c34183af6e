// Arithmetic on vectors of complex numbers, for the kernels. It is all inlined into functions that are compiled
// for the right instructions.
#pragma once

#include <array>
#include <cstring>
#include <numbers>

#include "core/device/cpu/blocked/compiled.hpp"

namespace isoscope {

/// GCC would drop the attribute from a template's argument, if the type were declared in Lanes itself.
template <class Real, int Bytes>
struct VectorOf {
    using Type [[gnu::vector_size(Bytes)]] = Real;
    using Unaligned [[gnu::vector_size(Bytes), gnu::aligned(1), gnu::may_alias]] = Real;
};

template <class Real, int Bytes>
struct Lanes {
    using Vector = typename VectorOf<Real, Bytes>::Type;
    /// memcpy would go through the stack in halves.
    using Unaligned = typename VectorOf<Real, Bytes>::Unaligned;
    static constexpr int lanes = Bytes / sizeof(Real);
    /// The complex points in a vector as memory holds them.
    static constexpr int points = lanes / 2;

    /// Real and imaginary parts; or, as memory holds them, the first and the second half of the columns.
    struct Pair {
        using Scalar = Real;

        Vector re;
        Vector im;

        /// Vector by vector: a copy of the whole would go through the stack.
        static Pair at(const std::byte* from) {
            const auto* vectors = reinterpret_cast<const Vector*>(from);
            return {vectors[0], vectors[1]};
        }
        void put(std::byte* to) const {
            auto* vectors = reinterpret_cast<Vector*>(to);
            vectors[0] = re;
            vectors[1] = im;
        }

        Pair operator+(const Pair& b) const { return {re + b.re, im + b.im}; }
        Pair operator-(const Pair& b) const { return {re - b.re, im - b.im}; }
        template <class Factor>
        Pair times(const Factor& w_re, const Factor& w_im) const {
            return {re * w_re - im * w_im, re * w_im + im * w_re};
        }
        Pair times(const Pair& w) const { return times(w.re, w.im); }
        Pair scaled(Real factor) const { return {re * factor, im * factor}; }
        Pair times_minus_i() const { return {im, -re}; }
    };

    /// `source(half, lane)` says which of the two vectors' lanes, counted together, a lane of the result takes.
    template <auto source>
    static Pair shuffled(const Pair& x) {
        return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
            return Pair{__builtin_shufflevector(x.re, x.im, source(0, Lane)...),
                        __builtin_shufflevector(x.re, x.im, source(1, Lane)...)};
        }
        (std::make_integer_sequence<int, lanes>{});
    }

    static constexpr int parting(int part, int lane) {
        return static_cast<int>(2 * column_of_lane(lane, lanes, sizeof(Real))) + part;
    }
    static constexpr int joining(int half, int place) {
        int lane = 0;
        while (column_of_lane(lane, lanes, sizeof(Real)) != half * points + place / 2) ++lane;
        return place % 2 * lanes + lane;
    }
    template <int Distance>
    static constexpr int swapping(int half, int lane) {
        const bool is_upper = (lane / 2 & Distance) != 0;
        return is_upper ? lanes + lane - 2 * Distance * (1 - half) : lane + 2 * Distance * half;
    }

    static Pair load(const std::byte* from) {
        const auto* vectors = reinterpret_cast<const Unaligned*>(from);
        return shuffled<parting>({vectors[0], vectors[1]});
    }

    static void store(std::byte* to, const Vector& value, [[maybe_unused]] bool streams) {
#if defined(__clang__)
        if (streams) return __builtin_nontemporal_store(value, reinterpret_cast<Vector*>(to));
#elif defined(__x86_64__)
        // The intrinsics cannot be called from a function that has no target of its own.
        if (streams && Bytes > 16) {
            asm("vmovntps %1, %0" : "=m"(*reinterpret_cast<Vector*>(to)) : "v"(value));
            return;
        }
#endif
        *reinterpret_cast<Unaligned*>(to) = value;
    }

    /// Transposes a square of complex points, whose rows are the vectors.
    template <int Distance = 1>
    static void transpose(std::array<Vector, points>& rows) {
        if constexpr (Distance < points) {
            unrolled<points>([&](auto row) {
                if constexpr ((row & Distance) == 0) {
                    const Pair swapped = shuffled<swapping<Distance>>({rows[row], rows[row + Distance]});
                    rows[row] = swapped.re;
                    rows[row + Distance] = swapped.im;
                }
            });
            transpose<2 * Distance>(rows);
        }
    }
};

/// exp(2πi·k/radix), by its series, since the library's functions are not constexpr.
template <class Real>
constexpr std::array<Real, 2> constant_root(int k, int radix) {
    const long double angle = 2 * std::numbers::pi_v<long double> * (k % radix) / radix;
    std::array<long double, 2> sums{};
    long double term = 1;
    for (int power = 0; power < 60; term *= angle / ++power) sums.at(power % 2) += power % 4 < 2 ? term : -term;
    return {static_cast<Real>(sums[0]), static_cast<Real>(sums[1])};
}

/// Each output and its mirror image share the sums and differences of mirrored inputs.
template <class Complex, std::size_t Radix>
void odd_butterfly(std::array<Complex, Radix>& x) {
    constexpr int half = Radix / 2;
    std::array<Complex, half> sums;
    std::array<Complex, half> differences;
    const Complex first = x[0];
    unrolled<half>([&](auto j) {
        sums[j] = x[j + 1] + x[Radix - 1 - j];
        differences[j] = x[j + 1] - x[Radix - 1 - j];
        x[0] = x[0] + sums[j];
    });
    unrolled<half>([&](auto k) {
        Complex even = first;
        Complex odd;
        unrolled<half>([&](auto j) {
            constexpr auto w =
                constant_root<typename Complex::Scalar>((decltype(j)::value + 1) * (decltype(k)::value + 1), Radix);
            even = even + sums[j].scaled(w[0]);
            const Complex term = differences[j].scaled(w[1]);
            odd = j == 0 ? term : odd + term;
        });
        x[k + 1] = even + odd.times_minus_i();
        x[Radix - 1 - k] = even - odd.times_minus_i();
    });
}

/// The forward transform of 1, 2, 3, 4, 5, 7, 8 or 16 points, in each lane.
template <class Complex, std::size_t Radix>
void butterfly(std::array<Complex, Radix>& x) {
    using Real = typename Complex::Scalar;
    if constexpr (Radix % 2 == 0) {
        constexpr int half = Radix / 2;
        std::array<Complex, half> even;
        std::array<Complex, half> odd;
        unrolled<half>([&](auto j) {
            even[j] = x[2 * j];
            odd[j] = x[2 * j + 1];
        });
        butterfly(even);
        butterfly(odd);
        unrolled<half>([&](auto k) {
            Complex turned = odd[k];
            if constexpr (Radix == 16 && k % 2 == 1) {
                constexpr auto w = constant_root<Real>(Radix - decltype(k)::value % 4, Radix);
                turned = turned.times(w[0], w[1]);
            } else if (8 * k / Radix % 2 == 1) {
                turned = (turned + turned.times_minus_i()).scaled(std::numbers::sqrt2_v<Real> / 2);
            }
            if (2 * k >= half && half > 1) turned = turned.times_minus_i();
            x[k] = even[k] + turned;
            x[k + half] = even[k] - turned;
        });
    } else if constexpr (Radix > 1) {
        odd_butterfly(x);
    }
}

}  // namespace isoscope
