// The devices that the figures of peaks and prices can set side by side.
#pragma once

#include "core/analysis/devices/overtaking.hpp"
#include "core/analysis/devices/peaks.hpp"
#include "core/figure/scene.hpp"

namespace isoscope {

struct ComparedDevice : DevicePeaks {
    std::string label = {};
    /// On the subject's problem, with its most threads or multiprocessors.
    std::vector<const Point*> runs = {};
    TimesBySize times = {};
    /// How much of the device those ran on.
    double fraction = 1;
};

/// Those that ran the subject's problem, in any system, and then the others that have a profile.
std::vector<ComparedDevice> comparable_devices(const Scene& scene);
/// The view's two, or else the first two. Throws InputError for a name that is none of them.
std::vector<ComparedDevice> compared_devices(const Scene& scene);

}  // namespace isoscope
