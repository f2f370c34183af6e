// A regression formula for a design space. After screening, terms are added one at a time and then dropped one at a
// time, while the Bayesian information criterion falls. A term is a product of up to three inputs' powers, logarithms,
// linear splines or categories. The target is its logarithm, or itself weighted for relative error, whichever fits
// better.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

struct StepwiseFit {
    Model model;
    /// `coefficients`, `anova` and `screening`.
    std::vector<std::pair<std::string, Table>> reports;
};

/// The points are distinct.
StepwiseFit fit_stepwise(const Observations& points);

}  // namespace isoscope
