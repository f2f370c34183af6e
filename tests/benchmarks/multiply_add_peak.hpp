#pragma once

#include <cstdint>

namespace isoscope::bench {

/// Runs independent single-precision multiply-adds on this thread, in the widest vectors that the processor has.
/// Returns how many operations that was.
double cpu_multiply_adds(std::int64_t rounds);

/// The same on all of the current GPU. It returns once they are enqueued on `stream`.
double gpu_multiply_adds(int rounds, float* sink, void* stream);

}  // namespace isoscope::bench
