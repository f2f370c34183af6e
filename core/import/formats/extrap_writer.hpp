// Points in Extra-P's text format.
#pragma once

#include "core/space/dataset.hpp"

namespace isoscope {

/// Each row is one point, with its samples. A region is named by the columns in `regions`. Throws InputError unless all
/// regions have the same points, as the format demands.
std::string to_extrap_text(const Dataset& points, const std::vector<std::vector<double>>& samples,
                           const std::vector<std::string>& parameters, const std::vector<std::string>& regions);

}  // namespace isoscope
