// Before a sweep adds to earlier points, a few of those are timed again. A new library, input or state of the machine
// would otherwise pass for a speedup.
#pragma once

#include "core/measure/sweep.hpp"

namespace isoscope {

/// Words for one of the points that no longer takes its time; empty if none is found. Nothing is stored.
std::string moved_point(Host& host, const std::vector<Point>& points, const SweepOptions& options,
                        const std::stop_token& stop);

}  // namespace isoscope
