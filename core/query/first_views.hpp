// The views that a new user starts from.
#pragma once

#include "core/figure/catalogue.hpp"

namespace isoscope {

/// The direct transform that the quick study timed on `system`: on all devices if a GPU ran it, and otherwise by
/// threads.
View quick_view(const Catalogue& catalogue, const std::string& system);
/// The figures of that view that are worth a file.
inline const Names quick_figures{"time", "speedup", "efficiency-surface", "efficiency-map", "isoefficiency"};

/// The source paper's comparison, for the example h100: the direct transform on a CPU and a GPU, predicted by
/// polynomial regression, beside a hypercube.
View paper_view();

}  // namespace isoscope
