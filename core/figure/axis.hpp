#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "core/workload/shape.hpp"

namespace isoscope {

struct Span {
    double low = INFINITY;
    double high = -INFINITY;

    bool operator==(const Span&) const = default;
    bool empty() const { return !(low <= high); }
    /// NaN is passed over.
    void include(double value) { *this = {std::fmin(low, value), std::fmax(high, value)}; }
};

struct Tick {
    double value = 0;
    std::string text;
};

struct Axis {
    /// A `count` has its ticks at powers of two.
    enum class Unit { number, count, seconds };

    /// With its unit.
    std::string label;
    /// Its name in a CSV file and in read-outs.
    std::string column;
    Unit unit = Unit::number;
    bool log = false;
    /// Values that the range always takes in, such as 0 and 1 for an efficiency.
    Span at_least;
    /// The range that the user zoomed to.
    std::optional<Span> zoom;
    /// Labelled places that stand in for round ticks.
    std::vector<Tick> marks;
    /// A count of points is written as a shape in these proportions, if there are any.
    Sides proportions = {};

    std::string format(double value) const;
    /// Where a value is drawn, in units that are even along the axis.
    double position(double value) const { return log ? std::log(value) : value; }
    double value_at(double where) const { return log ? std::exp(where) : where; }
    /// The zoom, or else the data's span and `at_least` with that fraction of room at each end. It is never empty.
    Span range(Span data, double padding = 0) const;
    /// About `wanted` of them, at round values inside the range.
    std::vector<Tick> ticks(Span range, int wanted) const;
};

/// A time whose unit is not known is drawn as a plain number.
inline Axis time_axis(const std::string& label, bool has_unit, bool is_log = false) {
    return has_unit ? Axis{label, "seconds", Axis::Unit::seconds, is_log}
                    : Axis{label + " (unit not stated)", "time", Axis::Unit::number, is_log};
}

}  // namespace isoscope
