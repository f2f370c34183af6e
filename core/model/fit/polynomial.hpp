// Polynomial regression that minimises relative error, by QR on scaled inputs. The degree is the lowest whose
// leave-one-out error is within a tenth of the best.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// `least_degree` is the power that the work is known to grow with. Throws InputError if there are too few distinct
/// points.
Fit fit_polynomial(const Observations& data, int least_degree = 0);

}  // namespace isoscope
