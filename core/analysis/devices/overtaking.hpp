// Where one device becomes faster than another, from their runs alone.
#pragma once

#include <map>
#include <optional>

namespace isoscope {

/// Seconds by size.
using TimesBySize = std::map<double, double>;

/// On straight lines between the times, on logarithmic axes. NaN outside them.
double seconds_between(const TimesBySize& times, double size);

struct Overtaking {
    /// The sizes that both have run.
    double least_size = 0;
    double most_size = 0;
    /// At the largest of them.
    bool second_is_faster = false;
    double ratio = 1;
    /// From here on it is the faster; empty if it is at all those sizes.
    std::optional<double> size = {};
    /// How often the lead changes.
    int changes = 0;
};

/// Empty if their sizes do not overlap.
std::optional<Overtaking> find_overtaking(const TimesBySize& first, const TimesBySize& second);

}  // namespace isoscope
