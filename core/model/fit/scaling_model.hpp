// A readable law in one to four inputs. Where the data demands it, the law changes at some values of an input, and
// differs between powers of two, other sizes with no prime factor above 7, and the rest. Where neighbouring points lie
// off the law alike, as real caches make them, predictions follow them by a factor r that is interpolated.
// Past the last point, r leads over to the trend of the measurements.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// Why this method cannot take the data; empty if it can.
std::string scaling_objection(const Observations& data);

/// The points are distinct.
Model fit_scaling_law(const Observations& points);

}  // namespace isoscope
