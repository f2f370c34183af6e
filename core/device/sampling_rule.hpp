// When a visit has enough samples.
#pragma once

#include "core/device/core_watch.hpp"

namespace isoscope {

struct SamplingRule {
    /// Sampling stops after this much timed work, once it has `least_samples`.
    double budget_seconds = 1;
    /// Sampling stops sooner when the samples fix their median to within this fraction on both sides. Zero spends the
    /// whole budget.
    double tolerance = 0.01;
    /// Short work is repeated until a sample lasts this long.
    double sample_seconds = 1e-3;
    std::size_t least_samples = 3;
    std::size_t most_samples = 1000;
    /// The part of the budget that is spent however steady the samples are.
    double least_part = 0.1;
    /// The most of the cores' time that other programs may take.
    double busy_limit = usual_busy_limit;
};

}  // namespace isoscope
