// For a workload whose every unit needs the whole input. That goes up first; then pieces take turns on two streams,
// one downloading while the other computes.
#pragma once

#include "gpu/cuda/executors.hpp"
#include "gpu/cuda/kernel_shape.hpp"

namespace isoscope::cuda {

struct ResidentKernel {
    std::int64_t units = 0;
    /// Pieces of about a millisecond hide their launches, let a cancel through, and leave the rest to be stolen.
    std::int64_t piece = 1;
    std::int64_t grain = 1;
    /// The pointers are to the whole input and output on the GPU.
    std::function<void(Range units, const std::byte* input, std::byte* output, cudaStream_t stream)> launch;
    /// Of a kernel whose shape was chosen.
    int resident_threads = 0;
    /// It stores little, and each result once, so it can store in pinned host memory and spare a copy's latency.
    bool can_write_to_host = false;
};

/// The kernel's own unless the setup has one. Throws Unrunnable for one that the kernels are not built for.
KernelShape shape_of(const Setup& setup);
/// On one multiprocessor; 0 for a kernel's own shape.
int resident_threads(const void* kernel, KernelShape shape, const Context& context);

std::unique_ptr<Executor> make_resident_executor(const Job& job, const Context& context, ResidentKernel kernel);

}  // namespace isoscope::cuda
