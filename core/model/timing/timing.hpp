#pragma once

#include "core/base/origin.hpp"
#include "core/base/statistics.hpp"
#include "core/model/estimate.hpp"

namespace isoscope {

struct Point;

/// The time of one size on one count of processors.
struct Timing {
    double size = 0;
    double p = 1;
    Summary time;
    Origin origin = Origin::measured;
    /// Null if the time is of no study's point.
    const Point* point = nullptr;
    /// Null unless a sweep measured it.
    std::shared_ptr<const VisitTimes> visits = nullptr;

    Estimate seconds() const {
        return {.value = time.median, .low = time.low, .high = time.high, .origin = origin, .visits = visits};
    }
};

}  // namespace isoscope
