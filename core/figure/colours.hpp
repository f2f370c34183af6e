// A size, a machine, a target efficiency, a cause or a device has one colour in all the figures of a view.
#pragma once

#include <array>

#include "core/figure/scene.hpp"

namespace isoscope {

/// Isoefficiency curves are drawn for these, and for the view's target.
inline constexpr std::array usual_efficiencies{0.3, 0.5, 0.7, 0.9};

std::string efficiency_label(double efficiency);

/// Gives those series their own colours. Any other keeps the one that its figure chose, unless that is now taken.
void keep_colours(Figure& figure, const Scene& scene, bool has_devices);

}  // namespace isoscope
