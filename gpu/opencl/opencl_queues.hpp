#pragma once

#include "core/device/device.hpp"
#include "gpu/opencl/accelerator.hpp"

namespace isoscope::opencl {

/// `fft` in two passes, if the job shares one transform or is too large for the device; otherwise null.
std::unique_ptr<Executor> make_passes_if_needed(Accelerator& accelerator, const Job& job);

}  // namespace isoscope::opencl
