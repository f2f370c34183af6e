// A readable law in one to four inputs. Where the data demands it, the law changes at some values of an input, and
// differs between powers of two, other sizes with no prime factor above 7, and the rest. A law that is not exact is
// multiplied by a discrepancy r, so that it follows the measurements.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// Why this method cannot take the data; empty if it can.
std::string scaling_objection(const Observations& data);

/// The points are distinct.
Model fit_scaling_law(const Observations& points);

}  // namespace isoscope
