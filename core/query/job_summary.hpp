// What a running sweep will measure, for a form that did not start it.
#pragma once

#include "core/measure/sweep.hpp"

namespace isoscope {

/// A paragraph for each workload, with a line for each parameter that is set.
std::string summarise_job(std::span<const Task> tasks);

}  // namespace isoscope
