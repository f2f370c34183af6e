// Predictions past the largest measured value of an input. A model's shape was chosen to fit the data, and may bend
// wildly beyond it. So on logarithmic axes it may leave the data's last slope only by as much as that slope has
// been changing.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// The points are distinct. Values beyond them get an interval that widens with the distance.
Model with_continuation(const Observations& points, Model model);

}  // namespace isoscope
