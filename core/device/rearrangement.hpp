#pragma once

#include <cstdint>

namespace isoscope {

/// What a GPU kernel moves: to[to_first + i·to_i + j·to_j + k] = from[likewise], for each k below `run`. The values
/// are complex, unless `is_real`. The OpenCL kernel has the same layout, so even the flags are integers.
struct Rearrangement {
    std::int64_t count_i = 1;
    std::int64_t count_j = 1;
    std::int64_t run = 1;
    std::int64_t from_first = 0;
    std::int64_t from_i = 0;
    std::int64_t from_j = 0;
    std::int64_t to_first = 0;
    std::int64_t to_i = 0;
    std::int64_t to_j = 0;
    /// Above 0, each value is multiplied by exp(−2πi·(first_group + i)·j/period).
    std::int64_t period = 0;
    std::int64_t first_group = 0;
    std::int64_t conjugates = 0;
    std::int64_t is_real = 0;

    std::int64_t values() const { return count_i * count_j * run; }
};

}  // namespace isoscope
