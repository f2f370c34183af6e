// The ratio of two sets of times, with an interval that holds for any shape of noise.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "core/base/visit_times.hpp"

namespace isoscope {

/// Between two sweeps, a machine's speed is taken to differ by this many of its visits' standard deviations, as one
/// standard error. That is exact for a random walk and two sweeps in a row, and nearly so for a steady drift.
inline constexpr double drift_in_deviations = 2;

class TimeRatio {
public:
    /// Of independent times above zero.
    TimeRatio(std::vector<double> before, std::vector<double> after);
    /// Of the visits that were neighbours, so that the machine's drift cancels. Empty if there are under three pairs.
    static std::optional<TimeRatio> of_neighbours(const VisitTimes& before, const VisitTimes& after);

    /// After over before, by Hodges and Lehmann's estimate.
    double value() const;
    /// The value that the true ratio is below with that confidence, by inverting Wilcoxon's test. Ranks cannot give a
    /// high confidence from few runs. The bound then lies beyond every pair's ratio, and as far out as Student's, for a
    /// variance of at least `usual_variance`. NaN unless each side has three times, and they are not all alike.
    double bound(double probability, double usual_variance = 0) const;
    /// Of the logarithm of one time; NaN if there is no bound.
    double variance() const { return (variances_[0] + variances_[1]) / 2; }

    /// The sides are of separate sweeps, so a bound allows for drift.
    bool may_drift = false;

private:
    TimeRatio() = default;
    double log_bound(double probability, double usual_variance) const;

    std::array<double, 2> counts_{};
    std::array<double, 2> variances_{NAN, NAN};
    bool is_paired_ = false;
    /// The logarithms of the ratios whose median is the value, rising, and their mean.
    std::vector<double> shifts_;
    double mean_shift_ = 0;
    /// Of the count of those that lie below the true ratio.
    double rank_variance_ = 0;
};

/// The standard deviation of the logarithms of the visits' medians; 0 for a single one.
double log_deviation(const VisitTimes& visits);

}  // namespace isoscope
