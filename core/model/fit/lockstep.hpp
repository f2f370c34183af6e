// Inputs that only ever changed together, as n and p do in weak scaling. Data like that cannot say what either does
// alone.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// Where such inputs part, the model's value is flagged as extrapolated, says why, and has no interval.
Model with_lockstep(const Observations& points, Model model);

}  // namespace isoscope
