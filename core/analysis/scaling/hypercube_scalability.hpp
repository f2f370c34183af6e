// An analytic model of a message-passing machine, as something to draw.
#pragma once

#include "core/analysis/scaling/scalability.hpp"
#include "core/model/formula/mpp.hpp"
#include "core/study/point.hpp"

namespace isoscope {

/// Over every p that the topology allows up to `most_p`, and n up to `most_n`. `costs_source` ends the sentence that
/// gives the constants.
std::shared_ptr<const Scalability> hypercube_scalability(const MppModel& model, double most_n, double most_p,
                                                         const std::string& costs_source, double work_factor = 1,
                                                         double matching_p = NAN);

/// The workload that an algorithm runs, and the operations that it counts for one point's update.
std::string workload_of(MppKind kind);
double update_operations(MppKind kind);

struct MeasuredCost {
    double tc = 0;
    /// Which point it comes from.
    std::string source;
    /// A word that is sent must be of the same.
    Precision precision = Precision::f32;
};

/// t_c from one core's marked speed: its least time for a point's update, over the usable points of the workload that
/// the algorithm runs. Of two precisions f32 is taken. Throws InputError if there is no
/// such point.
MeasuredCost measured_tc(std::span<const Point> points, const std::string& system, MppKind kind);

}  // namespace isoscope
