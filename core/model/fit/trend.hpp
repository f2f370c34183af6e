// How one series goes on past its last point. Several simple rules each continue it from there, and each counts by how
// well it foretold the last three points from those before them.
#pragma once

#include <functional>
#include <vector>

#include "core/model/time_model.hpp"

namespace isoscope {

class Trend {
public:
    /// The logarithms of an input and of its time.
    struct Point {
        double x;
        double y;
    };
    using Series = std::vector<Point>;
    static constexpr std::size_t least_points = 3;

    /// The series rises in x, and has at least `least_points`.
    explicit Trend(const Series& series);

    /// At an input, not its logarithm, with a 95% interval.
    Estimate at(double input) const;

private:
    /// From log x to log y.
    using Rule = std::function<double(double)>;

    std::vector<std::pair<Rule, double>> weighted_;
    double last_x_;
    bool rises_;
    /// The rules' mean squared error of log y for each doubling of x.
    double variance_ = 0;
};

}  // namespace isoscope
