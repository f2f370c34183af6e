// A sweep visits its points in passes, and a machine can be in another state in each: two virtual cores may be near
// each other in one pass and far apart in the next. That moves all the sizes together, which no law can tell from an
// overhead. So each draw gives the passes other weights, by the Bayesian bootstrap.
#pragma once

#include <span>

#include <Eigen/Core>

#include "core/model/timing/timing.hpp"

namespace isoscope {

/// How far each timing's logarithm moves in each draw, with a row for each timing. The timings are by rising p. Those
/// that no sweep measured do not move.
Eigen::MatrixXd shifts_by_resampled_passes(std::span<const Timing> timings);

}  // namespace isoscope
