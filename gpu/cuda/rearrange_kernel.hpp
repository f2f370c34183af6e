#pragma once

#include <cuda_runtime_api.h>

#include "core/device/rearrangement.hpp"

namespace isoscope::cuda {

cudaError_t launch_rearrangement(const void* from, void* to, const Rearrangement& how, bool is_single,
                                 cudaStream_t stream);

}  // namespace isoscope::cuda
