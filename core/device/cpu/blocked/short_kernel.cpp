#include "core/device/cpu/blocked/short_kernel.hpp"

#include "core/device/cpu/blocked/packed.hpp"

namespace isoscope {
namespace {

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

}  // namespace

ShortKernel short_kernel(Instructions instructions, Precision precision) {
    return with_vectors(instructions, [&]<int Bytes>() {
        return ShortKernel{
            precision == Precision::f32 ? LineKernel<float, Bytes>::runs_of : LineKernel<double, Bytes>::runs_of,
            Bytes};
    });
}

}  // namespace isoscope
