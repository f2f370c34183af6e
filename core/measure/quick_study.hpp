// A short study that gives every kind of figure: both transforms on the CPU, and on a GPU and the hybrid if there is
// one.
#pragma once

#include "core/measure/sweep.hpp"

namespace isoscope {

std::vector<Task> plan_quick_study(int cores, const std::optional<std::string>& gpu);
std::vector<Task> plan_quick_study(Host& host);

SweepOptions quick_study_options();

}  // namespace isoscope
