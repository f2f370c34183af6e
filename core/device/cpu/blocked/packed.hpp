#pragma once

#include "core/device/cpu/blocked/butterflies.hpp"

namespace isoscope {

/// A vector of complex numbers as memory holds them.
template <class Real, int Bytes>
struct Packed {
    using Scalar = Real;
    using Base = Lanes<Real, Bytes>;
    using Vector = typename Base::Vector;

    Vector value;

    /// `source(lane)` says which lane a lane of the result takes.
    template <auto source>
    static Vector permuted(const Vector& x) {
        return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
            return __builtin_shufflevector(x, x, source(Lane)...);
        }
        (std::make_integer_sequence<int, Base::lanes>{});
    }
    /// 1 in the real lanes and −1 in the imaginary ones.
    static constexpr Vector signs = []<int... Lane>(std::integer_sequence<int, Lane...>) {
        return Vector{Real(Lane % 2 == 0 ? 1 : -1)...};
    }
    (std::make_integer_sequence<int, Base::lanes>{});
    static constexpr int other_part(int lane) { return lane ^ 1; }
    static constexpr int mirror_image(int lane) { return (Base::lanes - 1 - lane) ^ 1; }
    static constexpr int real_part(int lane) { return lane & ~1; }
    static constexpr int imaginary_part(int lane) { return lane | 1; }

    /// a·b − c in the real lanes and a·b + c in the imaginary ones, or the other way round.
    template <bool AddsReal>
    static Vector fused(Vector a, const Vector& b, const Vector& c) {
#if defined(__x86_64__) && !defined(__clang__)
        // GCC does not find these instructions by itself.
        if constexpr (Bytes > 16) {
            if constexpr (sizeof(Real) == 4 && AddsReal) asm("vfmsubadd213ps %2, %1, %0" : "+v"(a) : "v"(b), "v"(c));
            if constexpr (sizeof(Real) == 8 && AddsReal) asm("vfmsubadd213pd %2, %1, %0" : "+v"(a) : "v"(b), "v"(c));
            if constexpr (sizeof(Real) == 4 && !AddsReal) asm("vfmaddsub213ps %2, %1, %0" : "+v"(a) : "v"(b), "v"(c));
            if constexpr (sizeof(Real) == 8 && !AddsReal) asm("vfmaddsub213pd %2, %1, %0" : "+v"(a) : "v"(b), "v"(c));
            return a;
        }
#endif
        return a * b + c * (AddsReal ? signs : -signs);
    }

    /// Complex factors, with each part in both lanes of its point.
    struct Twiddle {
        explicit Twiddle(const Vector& stored) {
#if defined(__x86_64__) && !defined(__clang__)
            // From memory these take no arithmetic unit.
            if constexpr (Bytes > 16 && sizeof(Real) == 4) {
                asm("vmovsldup %1, %0" : "=v"(re) : "m"(stored));
                asm("vmovshdup %1, %0" : "=v"(im) : "m"(stored));
                return;
            }
#endif
            re = permuted<real_part>(stored);
            im = permuted<imaginary_part>(stored);
        }

        Vector re;
        Vector im;
    };

    static Packed at(const std::byte* from) {
        return {*reinterpret_cast<const typename Base::Unaligned*>(from)};
    }

    Vector swapped() const {
        return permuted<other_part>(value);
    }
    Packed mirrored() const {
        return {permuted<mirror_image>(value)};
    }
    Packed conjugate() const {
        return {value * signs};
    }
    Packed operator+(const Packed& b) const {
        return {value + b.value};
    }
    Packed operator-(const Packed& b) const {
        return {value - b.value};
    }
    Packed scaled(Real factor) const {
        return {value * factor};
    }
    Packed times_minus_i() const {
        return {swapped() * signs};
    }
    Packed times(Real re, Real im) const {
        return {value * re - swapped() * (signs * im)};
    }
    Packed times(const Twiddle& w) const {
        return {fused<false>(value, w.re, swapped() * w.im)};
    }
    Packed times(const Packed& w) const {
        return {fused<false>(value, permuted<real_part>(w.value), swapped() * permuted<imaginary_part>(w.value))};
    }
    /// This plus w·b, or plus −i·w·b.
    template <bool IsTurned>
    Packed plus(const Twiddle& w, const Packed& b) const {
        return {fused<IsTurned>(b.value, IsTurned ? w.im : w.re,
                                fused<IsTurned>(b.swapped(), IsTurned ? w.re : w.im, value))};
    }
};

}  // namespace isoscope
