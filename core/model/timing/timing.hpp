#pragma once

#include "core/base/origin.hpp"
#include "core/base/statistics.hpp"
#include "core/model/estimate.hpp"
#include "core/study/explanation.hpp"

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

    /// What its cores' time went to, in each run that shows it; mostly empty.
    std::vector<Uses> uses = {};
    /// Null unless it was probed.
    std::shared_ptr<const Explanation> explanation = nullptr;

    /// Whether `time` is a working time of ranks that shared their cores.
    bool is_folded = false;

    Uses mean_uses() const {
        Uses mean{};
        for (const Uses& run : uses) {
            for (std::size_t k = 0; k < run.size(); ++k) mean[k] += run[k] / static_cast<double>(uses.size());
        }
        return mean;
    }
    Estimate seconds() const {
        return {.value = time.median, .low = time.low, .high = time.high, .origin = origin, .visits = visits};
    }
};

}  // namespace isoscope
