// A typed formula whose unknown names are fitted to times.
#pragma once

#include "core/model/fit/observations.hpp"
#include "core/model/formula/expression.hpp"

namespace isoscope {

struct FittedConstants {
    /// With those that were fixed.
    Constants values;
    /// `name`, `value`, `low`, `high` and `reason`.
    Table table;
    /// Other values that the data allows, each as often as it is likely. None if no point is left to show the noise.
    std::vector<Constants> draws = {};
    /// The root mean square of the errors' logarithms.
    double error = 0;
};

/// The points are distinct. Throws InputError if they cannot determine a constant, or the formula has no value on one.
FittedConstants fit_constants(const Expression& formula, const Observations& points, const Constants& fixed);

/// Validated like any other model, with the report `constants`.
Fit fit_formula(const Observations& data, const Expression& formula, const Constants& fixed);

}  // namespace isoscope
