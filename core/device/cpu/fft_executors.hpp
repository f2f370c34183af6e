// The two libraries of `fft` on the CPU.
#pragma once

#include "core/device/device.hpp"

namespace isoscope {

std::unique_ptr<Executor> make_fftw_executor(const Job& job);
/// Throws Unrunnable for a transform that cannot be split into passes.
std::unique_ptr<Executor> make_blocked_executor(const Job& job);

/// The libraries that may be the fastest for a job, and that can be planned soon enough to try.
Names fft_libraries_to_try(const Job& job);

}  // namespace isoscope
