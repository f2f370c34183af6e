#pragma once

#include "core/figure/figure.hpp"
#include "core/study/point.hpp"

namespace isoscope {

/// A point's raw samples in the order that they were taken, which shows drift and outliers.
Figure samples_figure(const Point& point, const std::vector<Sample>& samples);

}  // namespace isoscope
