// The time at the place that a user's pattern points to. The pattern may have caught only a part of the number, or left
// out its unit, so the line around it is read too.
#pragma once

#include <cmath>
#include <string>
#include <string_view>

namespace isoscope {

struct PrintedTime {
    double seconds = NAN;
    /// Half its last digit.
    double rounding_seconds = 0;
    /// Why there is no time. It quotes nothing that the program printed.
    std::string doubt = {};
};

/// Each view lies within the one before it.
struct TimeMatch {
    std::string_view line;
    std::string_view whole;
    std::string_view group;
};

/// `unit` is the user's, or empty. As in a table, it is for a number that has none of its own.
PrintedTime read_printed_time(const TimeMatch& match, std::string_view pattern, const std::string& unit);

}  // namespace isoscope
