// Cross-validation, and the intervals that come from it. Each fold is predicted by a model whose form was chosen, as
// well as fitted, without it. An interval is wider where the errors nearby were larger, where the nearest point is
// further, and where the folds' models disagree; its scale is what covered 95% of the held-out points.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// The points are distinct. The model never gives a value of zero or less, and flags what is beyond the points' ranges.
Fit cross_validate(const Observations& points, const Fitter& fitter, const std::string& method,
                   const FitProgress& advance = {});

}  // namespace isoscope
