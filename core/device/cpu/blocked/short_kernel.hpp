// The vector code of ShortFft. Vectors hold neighbouring points of one line, as memory does.
#pragma once

#include <array>

#include "core/device/cpu/blocked/column_kernel.hpp"

namespace isoscope {

/// What one stage is given of a line.
struct ShortLine {
    const std::byte* from = nullptr;
    std::byte* to = nullptr;
    std::int64_t bytes = 0;
    Lookahead* lookahead = nullptr;
};

/// One stage of decimation in time. The first transposes its results, in the order that lets the later ones work in
/// place on whole vectors.
struct ShortStage {
    using Run = void (*)(const ShortStage& stage, const ShortLine& line);

    /// Without the lookahead, whose code would show in a line of a hundred points, and with it.
    std::array<Run, 2> runs{};
    /// The bytes from each input of a butterfly to the next.
    std::int64_t pitch = 0;
    /// Of the first stage: for each butterfly, the byte at which its results start.
    const std::int32_t* places = nullptr;
    /// Of a later stage: for each vector of a pitch, the vectors of factors of each prime of the radix in turn.
    const std::byte* twiddles = nullptr;
};

struct ShortKernel {
    std::array<ShortStage::Run, 2> (*runs_of)(std::int64_t radix, bool is_first);
    std::int64_t vector_bytes;
};

ShortKernel short_kernel(Instructions instructions, Precision precision);

/// The first stage has a radix of 16 or 8, and the later ones any of these.
inline constexpr std::array<std::int64_t, 12> short_radices{25, 20, 16, 12, 10, 8, 7, 6, 5, 4, 3, 2};

/// The prime with which a butterfly of that radix ends.
constexpr std::int64_t last_prime(std::int64_t radix) {
    std::int64_t prime = 2;
    while (radix % prime != 0) ++prime;
    return prime;
}

/// How many vectors of twiddles that prime takes. After an even part, half of them are the others times −i.
constexpr std::int64_t last_twiddle_count(std::int64_t radix) {
    return radix % 4 == 0 ? radix / 4 : radix - radix / last_prime(radix);
}

constexpr std::int64_t twiddle_count(std::int64_t radix) {
    return radix == 1 ? 0 : twiddle_count(radix / last_prime(radix)) + last_twiddle_count(radix);
}

}  // namespace isoscope
