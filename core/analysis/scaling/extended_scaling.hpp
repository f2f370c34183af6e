// Timings, carried on to processors that were not timed. All such values are predicted, flagged and have an interval.
#pragma once

#include "core/analysis/scaling/scalability.hpp"

namespace isoscope {

/// Timings gain machines of twice, four times, up to `reach` times the largest p, and values where a size was not timed
/// on a machine. They come from the model of work and overhead or, where that does not fit, from each size's trend. Any
/// other subject is a model already, and is returned as it is.
std::shared_ptr<const Scalability> extended(const std::shared_ptr<const Scalability>& subject, double reach);

}  // namespace isoscope
