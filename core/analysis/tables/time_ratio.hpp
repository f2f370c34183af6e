// The ratio of two sets of times, with an interval that holds for any shape of noise.
#pragma once

#include <array>
#include <cmath>
#include <vector>

namespace isoscope {

class TimeRatio {
public:
    /// Of independent times above zero.
    TimeRatio(std::vector<double> before, std::vector<double> after);

    /// After over before: the median over all pairs of runs, which is Hodges and Lehmann's estimate.
    double value() const;
    /// The value that the true ratio is below with that confidence, by inverting the rank-sum test. Ranks cannot give a
    /// high confidence from few runs. The bound then lies beyond every pair's ratio, and as far out as Welch's, for a
    /// variance of at least `usual_variance`. NaN unless each side has three times, and they are not all alike.
    double bound(double probability, double usual_variance = 0) const;
    /// Of the logarithm of one time; NaN if there is no bound.
    double variance() const { return (variances_[0] + variances_[1]) / 2; }

private:
    std::array<double, 2> counts_;
    std::array<double, 2> variances_{NAN, NAN};
    /// The logarithms of all pairs' ratios, rising, and their mean.
    std::vector<double> shifts_;
    double mean_shift_ = 0;
    /// Of the count of pairs that lie below the true ratio.
    double rank_variance_ = 0;
};

}  // namespace isoscope
