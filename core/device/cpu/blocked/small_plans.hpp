#pragma once

#include "core/device/cpu/dft_kernel.hpp"
#include "core/device/cpu/fftw_plan.hpp"

namespace isoscope {

/// What the parts of a blocked transform are made with, and the record of the FFTW plans that they asked for.
struct SmallPlans {
    std::string rigour;
    /// As for FftwPlan::get.
    const PlanningLimits* limits = nullptr;
    Instructions instructions = supported_instructions().back();
    double seconds = 0;
    std::string lesser_rigour = {};

    /// An out-of-place plan for aligned arrays.
    std::shared_ptr<const FftwPlan> get(const Problem& problem, bool in_columns = false);
};

/// Rounds up to whole cache lines.
constexpr std::int64_t whole_lines(std::int64_t bytes) {
    return (bytes + 63) / 64 * 64;
}

/// A pitch for rows of that many bytes at which neighbouring rows fall into different sets of the cache.
constexpr std::int64_t padded_pitch(std::int64_t bytes) {
    return whole_lines(bytes) + (whole_lines(bytes) % 1024 == 0 ? 128 : 0);
}

}  // namespace isoscope
