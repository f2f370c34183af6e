// The best division of work among unequal devices: minimise max t_i(x_i) with Σ x_i = X. It bisects for the least T
// at which the devices' capacities add up to X. A device whose start-up cost exceeds T gets nothing.
#pragma once

#include <cstdint>
#include <span>

#include "core/analysis/hybrid/time_curve.hpp"

namespace isoscope {

struct Worker {
    const TimeCurve* curve;
    /// It runs this many times as fast as its curve says.
    double speed = 1;
    /// The fraction of it that computes. Unlike `speed`, this leaves its start-up cost alone.
    double strength = 1;

    double seconds(double work) const { return curve->seconds(work / strength) / speed; }
    double capacity(double seconds) const { return curve->capacity(seconds * speed) * strength; }
};

struct WorkSplit {
    double seconds = 0;
    std::vector<double> work;
};

/// With `units` above 0 the work comes in that many equal, whole parts, and the result is still exactly optimal.
WorkSplit optimal_split(std::span<const Worker> workers, double work, double units = 0);

/// Whole units in the given proportions, with at least `least` each.
std::vector<std::int64_t> apportion(std::int64_t units, std::span<const double> weights, std::int64_t least);

}  // namespace isoscope
