#pragma once

#include <cstdint>
#include <map>

namespace isoscope {

/// What a ratio needs to know of a measured time, beyond its interval.
struct VisitTimes {
    /// Each visit's median, by its `Sample::moment`. Two points' visits with one moment were neighbours.
    std::map<std::int64_t, double> medians = {};
    /// How far the truth may lie from them all, as factors, since they were printed with few digits.
    double below = 1;
    double above = 1;
};

}  // namespace isoscope
