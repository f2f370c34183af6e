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
std::vector<Task> plan_sweep(const SweepRequest& typed, int cores);

/// A task as a place in the space of the counts and shapes. All coordinates are above zero.
std::vector<double> coordinates_of(const Task& task);

/// The options of `isoscope-cli measure` that make the same request, each after a space.
std::string sweep_arguments(const SweepRequest& request);

/// The sizes that a question about a study names, by n, by side or by shape.
struct SizeLists {
    std::string n;
    std::string side;
    std::string shape;

    bool empty() const { return n.empty() && side.empty() && shape.empty(); }
    /// The points of each. Throws InputError for one that is not in those proportions.
    std::vector<std::int64_t> points(const Sides& proportions) const;
    /// Those of the shapes, as the column `proportions` has them; empty if there are none.
    std::string proportions() const;
};

}  // namespace isoscope
