// The ratio of two median times, with its uncertainty.
#pragma once

#include <cmath>
#include <vector>

namespace isoscope {

class TimeRatio {
public:
    /// Of independent times above zero.
    TimeRatio(const std::vector<double>& before, const std::vector<double>& after);

    /// After over before.
    double value() const { return value_; }
    /// The value that the true ratio is below with that confidence. NaN unless each side has three times.
    double bound(double probability) const;

private:
    double value_;
    /// Of the ratio's logarithm, by Welch's method.
    double error_ = NAN;
    double freedom_ = 1;
};

}  // namespace isoscope
