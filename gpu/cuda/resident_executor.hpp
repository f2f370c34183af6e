// For a workload whose every unit needs the whole input. That goes up first; then pieces take turns on two streams,
// one downloading while the other computes.
#pragma once

#include "gpu/cuda/executors.hpp"

namespace isoscope::cuda {

struct ResidentKernel {
    std::int64_t units = 0;
    /// Pieces of about a millisecond hide their launches, let a cancel through, and leave the rest to be stolen.
    std::int64_t piece = 1;
    std::int64_t grain = 1;
    /// The pointers are to the whole input and output on the GPU.
    std::function<void(Range units, const std::byte* input, std::byte* output, cudaStream_t stream)> launch;
};

std::unique_ptr<Executor> make_resident_executor(const Job& job, const Context& context, ResidentKernel kernel);

}  // namespace isoscope::cuda
