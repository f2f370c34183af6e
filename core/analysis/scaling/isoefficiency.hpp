// Isoefficiency: the smallest problem from which efficiency stays at or above a target. Efficiency need not rise with
// size on a real machine, so the answer is the last crossing, not the first.
#pragma once

#include <functional>

#include "core/model/time_model.hpp"

namespace isoscope {

// Where a target holds already at the smallest size that is known, that size is given as a bound.

/// For a model: scans `sizes`, which rise, and bisects the last crossing of each target.
std::vector<Estimate> solve_isoefficiency(const std::function<Estimate(double size)>& efficiency,
                                          std::span<const double> sizes, std::span<const double> targets);

/// For measurements at rising sizes. Between them log(E/(1 − E)), the logarithm of work over overhead, is taken as
/// linear in log size. The line is followed up to 16 times beyond the data, if the last three points agree on it.
Estimate interpolate_isoefficiency(std::span<const double> sizes, std::span<const double> efficiencies, double target);

}  // namespace isoscope
