// Some inputs come only in a few fixed combinations, as a GPU's clock, cores and bandwidth do. A thousand rows then
// hold only a handful of machines, and a flexible model knows nothing between them. So for a combination that the data
// lacks, each known machine is asked at the same other inputs, and the answers' logarithms are fitted by a ridge
// regression on the tied inputs, whose residuals are weighed by nearness. Leaving each machine out gives the interval.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// The model itself if the points have no such inputs.
Model with_transfer(const Observations& points, Model model);

}  // namespace isoscope
