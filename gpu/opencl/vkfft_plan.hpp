// All that we ask of VkFFT: the transforms of a fixed batch, anywhere in its buffers.
#pragma once

#include <memory>

#include <CL/cl.h>

#include "core/workload/problem.hpp"

namespace isoscope::opencl {

class VkfftPlan {
public:
    /// In place, both buffers are the same. Throws RunError, with the build log, if its kernels do not build.
    VkfftPlan(cl_command_queue queue, cl_mem input, cl_mem output, const Problem& problem);
    ~VkfftPlan();

    /// `first` counts the transforms that come before them in the buffers.
    void enqueue(std::int64_t first);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace isoscope::opencl
