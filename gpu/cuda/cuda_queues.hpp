#pragma once

#include "core/device/gpu_passes.hpp"
#include "gpu/cuda/context.hpp"

namespace isoscope::cuda {

std::unique_ptr<GpuQueues> make_queues(const Job& job, const Context& context);

}  // namespace isoscope::cuda
