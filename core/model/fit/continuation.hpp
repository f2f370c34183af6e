// How a series in one input goes on past its last point, when no one law can be trusted: the mean, over every law
// a + b·factor with no negative coefficient, of its growth from that point. Each law counts by its probability, with
// late points weighing most and with a fifth of the evidence, since the errors of real series are far from
// independent.
#pragma once

#include "core/model/fit/law.hpp"

namespace isoscope {

class Continuation {
public:
    /// Of the first `count` points, which rise in their one positive input.
    Continuation(const Observations& points, std::size_t count);

    double at(double x) const;

private:
    struct Growth {
        const Factor* factor;
        /// Together they give 1 at the last point.
        double constant;
        double slope;
        double weight;
    };

    double last_target_;
    std::vector<Growth> growths_;
};

}  // namespace isoscope
