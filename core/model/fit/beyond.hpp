// Predictions past the largest measured value of an input. A model that is best within the data is seldom best beyond
// it, so there the measurements' own trend along that input takes over.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// The points are distinct. If the model is a law, it keeps a share of the prediction, by how much better than the
/// trend a law foretells the largest points from the others.
Model with_trend(const Observations& points, Model model, bool is_law);

}  // namespace isoscope
