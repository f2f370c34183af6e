// The points of an MPI program whose messages the probe has counted, with or without a time.
#pragma once

#include "core/base/table.hpp"
#include "core/study/explanation.hpp"
#include "core/study/point.hpp"

namespace isoscope {

/// Its points differ only in their size and their ranks.
struct CountedSeries {
    std::string system;
    std::string workload;
    /// The workload, and the settings that tell it from its sisters.
    std::string title;
    /// By size and then by ranks. They point into the snapshot.
    std::vector<const Point*> points;
};

/// Those that have counts on more than one rank.
std::vector<CountedSeries> counted_series(const Snapshot& snapshot);

/// At those sizes and counts, or at all for an empty list.
Table traffic_table(const CountedSeries& series, const std::vector<double>& sizes, const std::vector<double>& counts,
                    bool by_place);

/// A sentence on the calls that no count includes; empty if there are none.
std::string unpriced_words(const CountedSeries& series);

inline double counted_size(const Point& point) {
    return static_cast<double>(std::max<std::int64_t>(point.problem.n, 1));
}

}  // namespace isoscope
