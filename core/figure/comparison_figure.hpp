// The ratios of a comparison, with their intervals, over n, with a curve for each p.
#pragma once

#include "core/figure/figure.hpp"

namespace isoscope {

/// Of the table of core/query/compare.hpp, whose columns before `before` name each point.
Figure comparison_figure(const Table& table);

}  // namespace isoscope
