// Why and where one timed run lost its time, against the baseline at the same size.
#pragma once

#include "core/model/timing/causes.hpp"
#include "core/model/timing/timing.hpp"
#include "core/study/point.hpp"

namespace isoscope {

/// From a point's probed runs, or from the working times that our own ranks report. Empty if it has neither.
std::vector<Uses> uses_of(const Point& point);

struct PlaceLoss {
    std::size_t cause;
    SourcePlace place;
    double seconds;
};

struct Breakdown {
    const Timing* timing = nullptr;
    /// The values add up to the timing's median.
    std::array<Estimate, cause::count> seconds;
    /// The largest first.
    std::vector<PlaceLoss> places = {};
    /// The part of the imbalance that comes from cores of unequal speed.
    double uneven_cores_seconds = 0;

    double share(std::size_t cause) const { return seconds.at(cause).value / timing->time.median; }
};

/// For each timing that has uses, as has its baseline, by size and then by p. The timings must outlive the result.
std::vector<Breakdown> breakdowns(const std::vector<Timing>& timings, double baseline_p);

/// The nearest in p, and then in size, that is no baseline. Null if there is none.
const Breakdown* nearest_breakdown(const std::vector<Breakdown>& all, double baseline_p, double size, double p);

}  // namespace isoscope
