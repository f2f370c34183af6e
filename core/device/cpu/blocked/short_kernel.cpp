#include "core/device/cpu/blocked/short_kernel.hpp"

#include "core/device/cpu/blocked/butterflies.hpp"

namespace isoscope {
namespace {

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
    /// This plus w·b, or plus −i·w·b.
    template <bool IsTurned>
    Packed plus(const Twiddle& w, const Packed& b) const {
        return {fused<IsTurned>(b.value, IsTurned ? w.im : w.re,
                                fused<IsTurned>(b.swapped(), IsTurned ? w.re : w.im, value))};
    }
};

template <class Real, int Bytes>
struct LineKernel {
    using Base = Lanes<Real, Bytes>;
    using Points = Packed<Real, Bytes>;
    using Twiddle = typename Points::Twiddle;
    using Vector = typename Base::Vector;
    static constexpr int points = Base::points;
    static constexpr std::int64_t point_bytes = 2 * sizeof(Real);

    /// A butterfly with its twiddles, one prime after another.
    template <std::size_t Radix>
    static void join(std::array<Points, Radix>& x, const Vector* w) {
        if constexpr (Radix > 1) {
            constexpr int prime = last_prime(Radix);
            constexpr int part = Radix / prime;
            std::array<std::array<Points, part>, prime> parts;
            unrolled<prime>([&](auto r) {
                unrolled<part>([&](auto j) { parts[r][j] = x[prime * j + r]; });
                join(parts[r], w);
            });
            w += std::integral_constant<std::int64_t, twiddle_count(part)>();
            unrolled<part>([&](auto k) {
                if constexpr (prime == 2) {
                    constexpr int stored = last_twiddle_count(Radix);
                    x[k] =
                        parts[0][k].template plus<(decltype(k)::value >= stored)>(Twiddle(w[k % stored]), parts[1][k]);
                    x[k + part] = {parts[0][k].value * Real(2) - x[k].value};
                } else {
                    std::array<Points, prime> y;
                    y[0] = parts[0][k];
                    unrolled<prime - 1>(
                        [&](auto r) { y[r + 1] = parts[r + 1][k].times(Twiddle(w[k * (prime - 1) + r])); });
                    butterfly(y);
                    unrolled<prime>([&](auto q) { x[k + part * q] = y[q]; });
                }
            });
        }
    }

    static void fetch(Lookahead& ahead, int radix) {
        ahead.fetch(static_cast<int>(std::ceil(ahead.pace * (radix * Bytes / 64.0))));
    }

    /// The processor's addressing reaches four rows from one pointer.
    template <int Radix, class Byte, class Visit>
    static void each_point(Byte* first, std::int64_t pitch, const Visit& visit) {
        unrolled<Radix>([&](auto r) {
            first = opaque(r > 0 && r % 4 == 0 ? first + 4 * pitch : first);
            visit(r, first + r % 4 * pitch);
        });
    }

    template <int Radix, bool Fetches>
    static void first_stage(const ShortStage& stage, const ShortLine& given) {
        const auto [from, to, bytes, lookahead] = given;
        const std::int64_t pitch = stage.pitch;
        const std::int32_t* const all_places = stage.places;
        for (std::int64_t next = 0; next < pitch; next += Bytes) {
            if (Fetches) fetch(*lookahead, Radix);
            // The last vector may overlap the one before it.
            const std::uint64_t at = std::min(next, pitch - Bytes);
            std::array<Points, Radix> x;
            each_point<Radix>(from + at, pitch, [&](auto r, const std::byte* row) { x[r] = Points::at(row); });
            butterfly(x);
            const std::int32_t* places = all_places + at / point_bytes;
            std::array<std::array<Vector, points>, Radix / points> squares;
            unrolled<Radix>([&](auto k) { squares[k / points][k % points] = x[k].value; });
            unrolled<Radix / points>([&](auto square) { Base::transpose(squares[square]); });
            unrolled<points>([&, to = to](auto j) {
                std::byte* const row = to + places[j];
                unrolled<Radix / points>(
                    [&](auto square) { Base::store(row + square * Bytes, squares[square][j], false); });
            });
        }
    }

    template <int Radix, bool Fetches>
    static void later_stage(const ShortStage& stage, const ShortLine& given) {
        const auto [from, to, bytes, lookahead] = given;
        const std::int64_t pitch = stage.pitch;
        for (std::int64_t block = 0; block < bytes; block += Radix * pitch) {
            const auto* w = reinterpret_cast<const Vector*>(stage.twiddles);
            for (std::int64_t at = block; at < block + pitch; at += Bytes) {
                if (Fetches) fetch(*lookahead, Radix);
                std::array<Points, Radix> x;
                each_point<Radix>(from + at, pitch, [&](auto r, const std::byte* row) { x[r] = Points::at(row); });
                join(x, w);
                each_point<Radix>(to + at, pitch, [&](auto r, std::byte* row) { Base::store(row, x[r].value, false); });
                w += std::integral_constant<std::int64_t, twiddle_count(Radix)>();
            }
        }
    }

    template <auto body>
    static constexpr ShortStage::Run compiled = Compiled<Bytes>::template call<body, ShortStage, ShortLine>;

    static std::array<ShortStage::Run, 2> runs_of(std::int64_t radix, bool is_first) {
        if (is_first && radix == 16) return {compiled<first_stage<16, false>>, compiled<first_stage<16, true>>};
        if (is_first) return {compiled<first_stage<8, false>>, compiled<first_stage<8, true>>};
        std::array<ShortStage::Run, 2> found{};
        unrolled<short_radices.size()>([&](auto index) {
            constexpr int own = short_radices[decltype(index)::value];
            if (own == radix) found = {compiled<later_stage<own, false>>, compiled<later_stage<own, true>>};
        });
        return found;
    }
};

template <class Real>
ShortKernel kernel_with([[maybe_unused]] Instructions instructions) {
#if defined(__x86_64__)
    if (instructions == Instructions::avx512) return {LineKernel<Real, 64>::runs_of, 64};
    if (instructions == Instructions::avx2) return {LineKernel<Real, 32>::runs_of, 32};
#endif
    return {LineKernel<Real, 16>::runs_of, 16};
}

}  // namespace

ShortKernel short_kernel(Instructions instructions, Precision precision) {
    return precision == Precision::f32 ? kernel_with<float>(instructions) : kernel_with<double>(instructions);
}

}  // namespace isoscope
