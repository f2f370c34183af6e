// Each device of a family on its own: its marked speed, and a polynomial fitted to its times.
#pragma once

#include <optional>

#include "core/analysis/family.hpp"
#include "core/analysis/time_curve.hpp"
#include "core/model/polynomial.hpp"

namespace isoscope {

struct SoloModel {
    Setup setup;
    /// By rising size.
    std::vector<const Point*> points;
    double least_size = 0;
    double most_size = 0;
    /// Operations a second: its best stored rate for this workload, precision and, for batches, n. Runs with any
    /// planner, memory or placement count, so that a slow run can never flatter an efficiency.
    double marked_speed = 0;

    Fit fit;
    /// The fit over the data's range, kept from falling and from beating the marked speed. Empty if there is no fit.
    std::optional<TimeCurve> curve;
    /// Why there is no fit.
    std::string reason;
};

struct SoloModels {
    /// The snapshot must outlive this.
    SoloModels(const Snapshot& snapshot, Family of);

    const SoloModel* find(const Setup& solo) const;
    Estimate seconds(const SoloModel& solo, double size) const;

    Family family;
    int cores = 0;
    /// CPUs first, each device by rising threads or multiprocessors.
    std::vector<SoloModel> solos;
    /// The speed that is p = 1: one CPU core's, or what stands in for it.
    double unit_speed = 0;
    std::string unit_name;
    bool unit_is_cpu = true;
};

}  // namespace isoscope
