// Which run of a program would say most about its isoefficiency, for the time that it takes.
#pragma once

#include "core/analysis/scaling/timed_series.hpp"
#include "core/space/task.hpp"

namespace isoscope {

/// The index of the best of one series' candidates, for the size that holds `efficiency` on `p`. Empty if none is
/// expected to take less than `most_seconds` a run. `timed` is null until a point has run.
std::optional<std::size_t> most_useful(std::span<const Task> candidates, const TimedSeries* timed, double efficiency,
                                       double p, double most_seconds);

}  // namespace isoscope
