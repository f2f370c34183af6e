// Series of points whose settings are a user's own columns, or a kernel's shape.
#pragma once

#include "core/analysis/scaling/series.hpp"

namespace isoscope {

/// The points share a system, a workload and a device. Times are split by their columns until only n and p change.
/// Where that would leave many small series, or there is neither an n nor a p, they are one design space, unless they
/// are to be sliced.
void split_by_columns(std::vector<Series>& all_series, std::vector<const Point*> points,
                      const std::optional<Slicing>& slicing);

}  // namespace isoscope
