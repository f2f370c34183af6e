// From the lists that the user typed to every combination of their values.
#pragma once

#include "core/space/parameter.hpp"

namespace isoscope {

inline constexpr std::size_t max_sweep_points = 100'000;

/// A list for each parameter, by its name, as it was typed in the command line or the window. A parameter that has no
/// list gets its usual one.
using SweepRequest = Facts;

/// Every combination of a workload and a device that runs it, once. Devices and their settings vary fastest, so that
/// what will be compared is measured close in time. Throws InputError for a bad list or too many points.
std::vector<Task> plan_sweep(const SweepRequest& request, int cores);

/// A task as a place in the space of the counts and shapes. All coordinates are above zero.
std::vector<double> coordinates_of(const Task& task);

/// The options of `isoscope-cli measure` that make the same request, each after a space.
std::string sweep_arguments(const SweepRequest& request);

}  // namespace isoscope
