// A strip's first stage reads it from memory into a tile, and its last stage writes the results. The stages between go
// depth first, so that most of them find their block of the tile in the first-level cache.
#include "core/device/cpu/blocked/column_kernel.hpp"

#include <algorithm>

#include "core/device/cpu/blocked/butterflies.hpp"

namespace isoscope {
namespace {

constexpr std::int64_t leaf_bytes = 16 << 10;

template <class Real, int Bytes>
struct StripKernel : Lanes<Real, Bytes> {
    using Base = Lanes<Real, Bytes>;
    using Base::points;
    using typename Base::Pair;
    using typename Base::Vector;

    template <int Radix>
    static void read(std::array<Pair, Radix>& x, const std::byte* from, std::int64_t distance, std::int64_t pitch) {
        unrolled<Radix>([&](auto r) { x[r] = Base::load(from + r * distance); });
        // The processor does not foresee rows that lie far apart.
        unrolled<Radix>([&](auto r) {
            for (int line = 0; line < 2 * Bytes; line += 64) __builtin_prefetch(from + r * distance + pitch + line);
        });
    }

    static void write(Pair x, std::byte* to, const Real* twiddle, bool streams) {
        if (twiddle != nullptr) x = x.times(twiddle[0], twiddle[1]);
        x = Base::template shuffled<Base::joining>(x);
        Base::store(to, x.re, streams);
        Base::store(to + Bytes, x.im, streams);
    }

    /// A stage's butterflies in some places of the tile.
    template <int Radix, bool Reads, bool Writes>
    static void butterflies(const Strip& given, const ColumnStage& stage, Range places) {
        // Copies, which the compiler need not read again after every store.
        const Strip strip = given;
        Lookahead ahead = *strip.lookahead;
        const auto lines = static_cast<int>(std::ceil(ahead.pace * Radix * 2 * Bytes / 64));
        const std::int64_t step = Writes ? 1 : stage.step;
        const auto* twiddles = stage.twiddles.empty() ? nullptr : reinterpret_cast<const Real*>(stage.twiddles.data());
        const auto* row_twiddles = reinterpret_cast<const Real*>(strip.row_twiddles);
        for (std::int64_t block = places.first; block < places.first + places.count; block += Radix * step) {
            for (std::int64_t j = 0; j < step; ++j) {
                for (std::int64_t v = 0; v < strip.vectors; ++v) {
                    Pair* const own = reinterpret_cast<Pair*>(strip.tile) + (block + j) * strip.vectors + v;
                    std::array<Pair, Radix> x;
                    if constexpr (Reads) {
                        read<Radix>(x, strip.from.from(block + j, v * 2 * Bytes).start, step * strip.from.pitch,
                                    strip.from.pitch);
                    } else {
                        unrolled<Radix>([&](auto r) { x[r] = own[r * step * strip.vectors]; });
                    }
                    ahead.fetch(lines);
                    Base::template transform<Radix>(x);
                    if (!Writes && twiddles != nullptr) {
                        const Real* w = twiddles + j * 2 * (Radix - 1);
                        unrolled<Radix - 1>([&](auto r) { x[r + 1] = x[r + 1].times(w[2 * r], w[2 * r + 1]); });
                    }
                    unrolled<Radix>([&](auto r) {
                        if constexpr (Writes) {
                            const std::int64_t row = strip.order[block + r];
                            write(x[r], strip.to.from(row, v * 2 * Bytes).start,
                                  row_twiddles != nullptr ? row_twiddles + 2 * row : nullptr, strip.streams);
                        } else {
                            own[r * step * strip.vectors] = x[r];
                        }
                    });
                }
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
        if (stage.radix == 1 && (Reads || Writes)) return butterflies<1, Reads, Writes>(strip, stage, places);
        unrolled<column_radices.size()>([&](auto index) {
            constexpr int radix = column_radices[decltype(index)::value];
            if (stage.radix == radix) butterflies<radix, Reads, Writes>(strip, stage, places);
        });
    }

    static void run_stage(const Strip& strip, std::size_t index, Range places) {
        const ColumnStage& stage = strip.stages[index];
        const bool writes = index + 1 == strip.stages.size() && strip.transposing_twiddles == nullptr;
        if (stage.by_library) return library_stage(strip, stage, places);
        if (index > 0)
            return writes ? stage_with<false, true>(strip, stage, places)
                          : stage_with<false, false>(strip, stage, places);
        writes ? stage_with<true, true>(strip, stage, places) : stage_with<true, false>(strip, stage, places);
    }

    /// Each column gets a whole cache line at a time, which a streaming store needs.
    static void write_transposed(const Strip& given) {
        constexpr int squares = 64 / Bytes;
        const Strip strip = given;
        Lookahead ahead = *strip.lookahead;
        const auto lines = static_cast<int>(std::ceil(ahead.pace * 2 * points));
        const std::int64_t coarse_count = (strip.height + strip.fine_count - 1) / strip.fine_count;
        for (std::int64_t v = 0; v < strip.vectors; ++v) {
            const Pair* tile = reinterpret_cast<const Pair*>(strip.tile) + v;
            const Pair* fine =
                reinterpret_cast<const Pair*>(strip.transposing_twiddles) + v * (strip.fine_count + coarse_count);
            const Pair* coarse = fine + strip.fine_count;
            for (std::int64_t first = 0, near = 0; first < strip.height; first += std::int64_t{squares} * points) {
                std::array<std::array<std::array<Vector, points>, squares>, 2> halves;
                unrolled<squares * points>([&](auto k) {
                    const Pair x = tile[strip.order[first + k] * strip.vectors].times(fine[near + k].times(*coarse));
                    const Pair joined = Base::template shuffled<Base::joining>(x);
                    halves[0][k / points][k % points] = joined.re;
                    halves[1][k / points][k % points] = joined.im;
                });
                ahead.fetch(lines);
                if ((near += std::int64_t{squares} * points) == strip.fine_count) near = 0, ++coarse;
                const auto bytes = std::min<std::int64_t>(64, (strip.height - first) * 2 * sizeof(Real));
                unrolled<2>([&](auto half) {
                    unrolled<squares>([&](auto square) { Base::transpose(halves[half][square]); });
                    unrolled<points>([&](auto c) {
                        std::byte* to = strip.to.from((2 * v + half) * points + c, first * 2 * sizeof(Real)).start;
                        std::array<std::byte, 64> line;
                        unrolled<squares>([&](auto square) {
                            Base::store((bytes == 64 ? to : line.data()) + square * Bytes, halves[half][square][c],
                                        strip.streams && bytes == 64);
                        });
                        if (bytes < 64) std::memcpy(to, line.data(), bytes);
                    });
                });
            }
        }
        *strip.lookahead = ahead;
    }

    static void run(const Strip& strip) {
        const auto span_of = [&](std::size_t index) { return strip.stages[index].radix * strip.stages[index].step; };
        std::size_t last_wide = 0;
        while (last_wide + 1 < strip.stages.size() && span_of(last_wide + 1) * strip.vectors * 2 * Bytes > leaf_bytes)
            ++last_wide;
        // A leaf is as many blocks of the later stages as fit, within one block of the last wide stage.
        std::int64_t leaf = strip.stages[last_wide].step;
        while (span_of(last_wide) % (2 * leaf) == 0 && 2 * leaf * strip.vectors * 2 * Bytes <= leaf_bytes) leaf *= 2;
        for (std::int64_t first = 0; first < strip.height; first += leaf) {
            for (std::size_t index = 0; index < strip.stages.size(); ++index) {
                const std::int64_t span = index > last_wide ? leaf : span_of(index);
                if (index > last_wide || first == 0 || first % span == 0) run_stage(strip, index, {first, span});
            }
        }
        if (strip.transposing_twiddles != nullptr) write_transposed(strip);
    }
};

#if defined(__x86_64__)
template <class Real>
[[gnu::target("avx512f,fma"), gnu::flatten]] void strip_avx512(const Strip& strip) {
    StripKernel<Real, 64>::run(strip);
}

template <class Real>
[[gnu::target("avx2,fma"), gnu::flatten]] void strip_avx2(const Strip& strip) {
    StripKernel<Real, 32>::run(strip);
}
#endif

template <class Real>
[[gnu::flatten]] void strip_portable(const Strip& strip) {
    StripKernel<Real, 16>::run(strip);
}

template <class Real>
ColumnKernel kernel_with([[maybe_unused]] Instructions instructions) {
#if defined(__x86_64__)
    if (instructions == Instructions::avx512) return {strip_avx512<Real>, 64};
    if (instructions == Instructions::avx2) return {strip_avx2<Real>, 32};
#endif
    return {strip_portable<Real>, 16};
}

}  // namespace

ColumnKernel column_kernel(Instructions instructions, Precision precision) {
    return precision == Precision::f32 ? kernel_with<float>(instructions) : kernel_with<double>(instructions);
}

}  // namespace isoscope
