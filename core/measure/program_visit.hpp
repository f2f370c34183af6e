// A visit to a point of a user's program, by the same sampler as any other.
#pragma once

#include "core/measure/measure_point.hpp"

namespace isoscope {

/// Of `options.program`. Throws RunError if a run fails.
Visit visit_program(const Task& task, const MeasureOptions& options, bool is_first, const std::stop_token& stop);

}  // namespace isoscope
