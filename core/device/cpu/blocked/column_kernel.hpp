// The vector code of ColumnFft. Each lane of a vector holds one column, so every butterfly is plain arithmetic.
#pragma once

#include <functional>

#include "core/device/cpu/dft_kernel.hpp"

namespace isoscope {

/// Rows of complex points that lie `pitch` bytes apart.
struct Matrix {
    std::byte* start = nullptr;
    std::int64_t pitch = 0;

    Matrix from(std::int64_t row, std::int64_t bytes = 0) const { return {start + row * pitch + bytes, pitch}; }
    /// Whether every row starts a cache line.
    bool is_aligned() const { return (reinterpret_cast<std::uintptr_t>(start) | pitch) % 64 == 0; }
};

/// Memory that will be read next, which the kernel fetches line by line while it computes.
struct Lookahead {
    Matrix rows = {};
    std::int64_t row_bytes = 0;
    std::int64_t count = 0;
    std::int64_t offset = 0;
    /// Its bytes over those that the kernel will pass through meanwhile, counted once for each stage.
    double pace = 0;

    /// Two runs of memory, one after the other.
    static Lookahead of_two(std::byte* first, const std::byte* second, std::int64_t bytes, double pace) {
        const auto apart = reinterpret_cast<std::intptr_t>(second) - reinterpret_cast<std::intptr_t>(first);
        return {{first, apart}, bytes, 2, 0, 2 * pace};
    }

    void fetch(int lines) {
        for (; lines > 0 && count > 0; lines -= 2) {
            __builtin_prefetch(rows.start + offset, 0, 2);
            __builtin_prefetch(rows.start + offset + 64, 0, 2);
            if ((offset += 128) < row_bytes) continue;
            offset = 0;
            rows.start += rows.pitch;
            --count;
        }
    }
};

/// One stage of decimation in frequency: butterflies of `radix` points that lie `step` apart.
struct ColumnStage {
    std::int64_t radix = 1;
    std::int64_t step = 1;
    /// radix − 1 complex factors for each of the `step` butterflies of a block; empty if all are 1.
    std::vector<std::byte> twiddles = {};
    /// For a radix that the kernel lacks: transforms the columns of `radix` rows, each as wide as two vectors.
    std::function<void(std::byte* rows, std::byte* results)> by_library = {};

    /// The places in one of its blocks.
    std::int64_t span() const { return radix * step; }
};

/// The stages up to `last_wide` go through whole blocks, and the later ones through `leaf` places at a time, which fit
/// in the first-level cache.
struct Blocking {
    std::size_t last_wide = 0;
    std::int64_t leaf = 0;
};

/// A strip of columns, at most a few vectors wide, and where its results go.
struct Strip {
    std::span<const ColumnStage> stages;
    std::int64_t height = 0;
    /// The output row of each place in the tile, or for a transposed strip the place of each output row.
    const std::int32_t* order = nullptr;
    /// Its width, in pairs of vectors.
    std::int64_t vectors = 0;
    Blocking blocking;
    Matrix from;
    Matrix to;
    /// Holds the strip between its stages, and has room after it for a stage that a library does.
    std::byte* tile = nullptr;
    bool streams = false;
    /// A complex factor for each output row; may be null.
    const std::byte* row_twiddles = nullptr;
    /// If given, column c is written as row c, and its point k is multiplied by fine[k % fine_count] and by
    /// coarse[k / fine_count]. Each pair of vectors has its fine factors and then its coarse ones.
    const std::byte* transposing_twiddles = nullptr;
    std::int64_t fine_count = 0;
    Lookahead* lookahead = nullptr;
};

struct ColumnKernel {
    void (*run)(const Strip& strip);
    std::int64_t vector_bytes;
};

ColumnKernel column_kernel(Instructions instructions, Precision precision);

/// The radices that the kernel has, in the order in which they are taken.
inline constexpr std::array<std::int64_t, 7> column_radices{7, 5, 3, 8, 16, 4, 2};

/// The column that a lane holds. Parting real from imaginary parts is cheapest within each 16 bytes, which mixes them.
constexpr std::int64_t column_of_lane(std::int64_t lane, std::int64_t lanes, std::int64_t real_bytes) {
    const std::int64_t half = 8 / real_bytes;
    return lane / half % 2 * (lanes / 2) + lane / (2 * half) * half + lane % half;
}

}  // namespace isoscope
