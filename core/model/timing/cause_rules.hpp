// Carries the causes of lost time from the probed points to any size and count of processors, each by its own rule.
#pragma once

#include <map>

#include "core/model/timing/causes.hpp"
#include "core/model/timing/timing.hpp"

namespace isoscope {

/// Every value is a cause's time over the work's, so that they add up to 1/E.
class CauseRules {
public:
    /// The timings are by rising p. Those with no uses, or whose baseline has none, are passed over.
    explicit CauseRules(const std::vector<Timing>& timings);

    /// 0 if nothing but the baseline is known.
    double most_p() const { return most_p_; }
    /// Whether the probe saw enough of a user's program for its rules to predict more processors.
    bool can_predict() const { return can_predict_; }

    ByCause at(double size, double p) const;
    /// For each draw, p·T on more than `most_p` processors, over p·T on that many.
    Draws growth(double size, double p) const;

private:
    ByCause within(double size, double p) const;
    /// `errors` are standard normal, one for each cause's rule.
    ByCause beyond(ByCause losses, double p, const ByCause& errors) const;

    /// By p, and then by size.
    std::map<double, std::map<double, ByCause>> known_;
    double least_p_ = 1;
    double most_p_ = 0;
    bool can_predict_ = true;
};

}  // namespace isoscope
