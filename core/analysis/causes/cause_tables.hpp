// The causes of lost time as tables. Each has a series' explained runs, or only those at the given sizes and counts.
#pragma once

#include "core/analysis/causes/breakdown.hpp"
#include "core/analysis/scaling/scalability.hpp"
#include "core/base/table.hpp"

namespace isoscope {

/// Where the lists name a point that was not explained, its causes are predicted.
Table cause_table(const Scalability& subject, const std::vector<double>& sizes, const std::vector<double>& counts);

/// Ranked by lost time, with the source beside each place.
Table place_table(std::span<const Breakdown> runs);

/// The metrics of the POP centre of excellence, which multiply to the efficiency.
Table pop_table(std::span<const Breakdown> runs);

/// Keeps those at one of the sizes and one of the counts. An empty list allows any.
std::vector<Breakdown> breakdowns_at(const Scalability& subject, const std::vector<double>& sizes,
                                     const std::vector<double>& counts);

struct CauseChange {
    std::string cause;
    std::string place;
    double seconds = 0;
};
/// The cause whose time changed most between two points, in the direction of their whole times, and its place that did.
std::optional<CauseChange> largest_change(const Point& before, const Point& after);

}  // namespace isoscope
