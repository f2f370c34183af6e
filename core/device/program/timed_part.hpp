// Finds the part of a run whose time the program printed.
#pragma once

#include "core/device/program/run_records.hpp"

namespace isoscope {

struct TimeWindow {
    double start = -INFINITY;
    double end = INFINITY;

    /// The share of another that lies within this one.
    double share_of(double first, double last) const;
};

struct TimedPart {
    /// For each process, by its own clock.
    std::vector<TimeWindow> windows;
    /// Two of the program's readings of a clock lie the printed time apart. Otherwise the part is placed around the
    /// parallel code.
    bool is_bounded_by_clock = false;
};

TimedPart find_timed_part(const std::vector<ProcessAccounts>& processes, const std::map<int, std::string>& hosts,
                          double seconds, double rounding_seconds, bool is_folded);

}  // namespace isoscope
