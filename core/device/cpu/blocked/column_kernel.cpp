// A strip's first stage reads it from memory into a tile, and its last stage writes the results. The stages between go
// depth first, so that most of them find their block of the tile in the first-level cache.
#include "core/device/cpu/blocked/column_kernel.hpp"

#include <algorithm>

#include "core/device/cpu/blocked/butterflies.hpp"
#include "core/device/cpu/blocked/compiled.hpp"

namespace isoscope {
namespace {

template <class Real, int Bytes>
struct StripKernel : Lanes<Real, Bytes> {
    using Base = Lanes<Real, Bytes>;
    using Base::points;
    using typename Base::Pair;
    using typename Base::Vector;
    static constexpr std::int64_t pair_bytes = 2L * Bytes;

    template <bool IsWritten>
    static void fetch_pair(const std::byte* pair) {
        for (int line = 0; line < pair_bytes; line += 64) __builtin_prefetch(pair + line, IsWritten ? 1 : 0);
    }

    /// The butterfly whose first place is `place`, in the strip's columns from `offset` bytes on.
    template <int Radix>
    static void write(std::array<Pair, Radix>& x, const Strip& strip, std::int64_t place, std::int64_t offset) {
        const std::int32_t* rows = opaque(strip.order + place);
        const Matrix to = strip.to.from(0, offset);
        if (const auto* twiddles = reinterpret_cast<const Real*>(strip.row_twiddles))
            unrolled<Radix>([&](auto r) { x[r] = x[r].times(twiddles[2L * rows[r]], twiddles[2L * rows[r] + 1]); });
        // Stores that miss the cache wait for each other, and prefetches do not.
        if (!strip.streams && place + 2L * Radix <= strip.height)
            unrolled<Radix>([&](auto r) { fetch_pair<true>(to.from(rows[Radix + r]).start); });
        const auto store_all = [&](auto streams) {
            unrolled<Radix>([&](auto r) {
                std::byte* const row = opaque(to.from(rows[r]).start);
                const Pair joined = Base::template shuffled<Base::joining>(x[r]);
                Base::store(row, joined.re, streams);
                Base::store(row + Bytes, joined.im, streams);
            });
        };
        strip.streams ? store_all(std::true_type{}) : store_all(std::false_type{});
    }

    /// A stage's butterflies in some places of the tile.
    template <int Radix, bool Reads, bool Writes>
    static void butterflies(const Strip& strip, const ColumnStage& stage, Range places) {
        Lookahead ahead = *strip.lookahead;
        const auto lines = static_cast<int>(std::ceil(ahead.pace * Radix * pair_bytes / 64));
        const std::int64_t step = Writes ? 1 : stage.step;
        const std::int64_t width = strip.vectors * pair_bytes;
        const std::int64_t pitch = strip.from.pitch;
        const bool has_twiddles = !stage.twiddles.empty();
        for (std::int64_t block = places.first; block < places.first + places.count; block += Radix * step) {
            Matrix own{strip.tile + block * width, step * width};
            Matrix from{strip.from.from(block).start, step * pitch};
            const auto* w = reinterpret_cast<const Real*>(stage.twiddles.data());
            // One loop over the rows and their vectors, since an inner loop of two turns has a high overhead.
            for (std::int64_t j = 0, offset = 0; j < step; own.start += pair_bytes) {
                ahead.fetch(lines);
                std::array<Pair, Radix> x;
                if constexpr (Reads) {
                    each_row<Radix>(from.from(0, offset), [&](auto r, std::byte* row) { x[r] = Base::load(row); });
                    // The processor does not foresee rows that lie far apart.
                    each_row<Radix>(from.from(0, offset + pitch), [](auto, std::byte* row) { fetch_pair<false>(row); });
                } else {
                    each_row<Radix>(own, [&](auto r, std::byte* row) { x[r] = Pair::at(row); });
                }
                butterfly(x);
                if constexpr (Writes) {
                    write<Radix>(x, strip, block, offset);
                } else {
                    if (has_twiddles)
                        unrolled<Radix - 1>([&](auto r) { x[r + 1] = x[r + 1].times(w[2 * r], w[2 * r + 1]); });
                    each_row<Radix>(own, [&](auto r, std::byte* row) { x[r].put(row); });
                }
                if ((offset += pair_bytes) < width) continue;
                offset = 0;
                ++j;
                from.start += pitch;
                w += has_twiddles ? 2 * (Radix - 1) : 0;
            }
        }
        *strip.lookahead = ahead;
    }

    static void library_stage(const Strip& strip, const ColumnStage& stage, Range places) {
        Pair* const tile = reinterpret_cast<Pair*>(strip.tile);
        Pair* const rows = tile + strip.height * strip.vectors;
        Pair* const results = rows + stage.radix;
        const std::int64_t distance = stage.step * strip.vectors;
        for (std::int64_t block = places.first; block < places.first + places.count;
             block += stage.radix * stage.step) {
            for (std::int64_t i = 0; i < distance; ++i) {
                Pair* const own = tile + block * strip.vectors + i;
                for (std::int64_t r = 0; r < stage.radix; ++r)
                    rows[r] = Base::template shuffled<Base::joining>(own[r * distance]);
                stage.by_library(reinterpret_cast<std::byte*>(rows), reinterpret_cast<std::byte*>(results));
                for (std::int64_t r = 0; r < stage.radix; ++r)
                    own[r * distance] = Base::template shuffled<Base::parting>(results[r]);
            }
        }
    }

    template <bool Reads, bool Writes>
    static void stage_with(const Strip& strip, const ColumnStage& stage, Range places) {
        if (stage.radix == 1 && (Reads || Writes))
            return Compiled<Bytes>::template call<butterflies<1, Reads, Writes>>(strip, stage, places);
        unrolled<column_radices.size()>([&](auto index) {
            constexpr int radix = column_radices[decltype(index)::value];
            if (stage.radix == radix)
                Compiled<Bytes>::template call<butterflies<radix, Reads, Writes>>(strip, stage, places);
        });
    }

    static void run_stage(const Strip& strip, std::size_t index, Range places) {
        const ColumnStage& stage = strip.stages[index];
        const bool writes = index + 1 == strip.stages.size() && strip.transposing_twiddles == nullptr;
        if (stage.by_library) return Compiled<Bytes>::template call<library_stage>(strip, stage, places);
        if (index > 0)
            return writes ? stage_with<false, true>(strip, stage, places)
                          : stage_with<false, false>(strip, stage, places);
        writes ? stage_with<true, true>(strip, stage, places) : stage_with<true, false>(strip, stage, places);
    }

    /// The points of a cache line.
    static constexpr int line_points = 64 / Bytes * points;

    /// Multiplies `line_points` rows of a pair of vectors by their twiddles, and writes each column as a cache line.
    template <bool Streams>
    static void write_lines(Matrix tile, const std::int32_t* places, const Pair* fine, const Pair& coarse, Matrix to) {
        constexpr int squares = 64 / Bytes;
        std::array<std::array<Vector, points>, 2UL * squares> parts;
        unrolled<line_points>([&](auto k) {
            const Pair x = Pair::at(opaque(tile.from(places[k]).start)).times(fine[k].times(coarse));
            const Pair joined = Base::template shuffled<Base::joining>(x);
            parts[k / points][k % points] = joined.re;
            parts[squares + k / points][k % points] = joined.im;
        });
        unrolled<2 * squares>([&](auto part) { Base::transpose(parts[part]); });
        each_row<2 * points>(to, [&](auto c, std::byte* row) {
            unrolled<squares>([&](auto square) {
                Base::store(row + square * Bytes, parts[c / points * squares + square][c % points], Streams);
            });
        });
    }

    /// Each column gets a whole cache line at a time, which a streaming store needs.
    static void write_transposed(const Strip& strip) {
        constexpr std::int64_t point_bytes = 2 * sizeof(Real);
        Lookahead ahead = *strip.lookahead;
        const auto lines = static_cast<int>(std::ceil(ahead.pace * 2 * points));
        const Pair* next = reinterpret_cast<const Pair*>(strip.transposing_twiddles);
        for (std::int64_t v = 0; v < strip.vectors; ++v) {
            const Matrix tile{strip.tile + v * pair_bytes, strip.vectors * pair_bytes};
            const Pair* const fine = next;
            next += strip.fine_count;
            for (std::int64_t first = 0; first < strip.height; first += line_points) {
                ahead.fetch(lines);
                const std::int64_t near = first & (strip.fine_count - 1);
                if (near == 0) ++next;
                const Pair coarse{next[-1].re, next[-1].im};
                const Matrix to = strip.to.from(2 * v * points, first * point_bytes);
                const bool is_whole = strip.height - first >= line_points;
                std::array<std::byte, 64UL * 2 * points> ragged;
                if (strip.streams && is_whole) {
                    write_lines<true>(tile, strip.order + first, fine + near, coarse, to);
                } else {
                    write_lines<false>(tile, strip.order + first, fine + near, coarse,
                                       is_whole ? to : Matrix{ragged.data(), 64});
                }
                for (std::int64_t c = 0; !is_whole && c < 2L * points; ++c)
                    std::memcpy(to.from(c).start, &ragged[c * 64], (strip.height - first) * point_bytes);
            }
        }
        *strip.lookahead = ahead;
    }

    static void run(const Strip& strip) {
        const auto [last_wide, leaf] = strip.blocking;
        for (std::int64_t first = 0; first < strip.height; first += leaf) {
            for (std::size_t index = 0; index < strip.stages.size(); ++index) {
                const std::int64_t span = index > last_wide ? leaf : strip.stages[index].span();
                if (index > last_wide || first == 0 || first % span == 0) run_stage(strip, index, {first, span});
            }
        }
        if (strip.transposing_twiddles != nullptr) Compiled<Bytes>::template call<write_transposed>(strip);
    }
};

}  // namespace

ColumnKernel column_kernel(Instructions instructions, Precision precision) {
    return with_vectors(instructions, [&]<int Bytes>() {
        return ColumnKernel{
            precision == Precision::f32 ? StripKernel<float, Bytes>::run : StripKernel<double, Bytes>::run, Bytes};
    });
}

}  // namespace isoscope
