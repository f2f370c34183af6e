// Subjects that share a chart get one definition of efficiency and one unit of p, and a hypercube among them gets nodes
// as fast as the measured cores.
#pragma once

#include "core/figure/catalogue.hpp"

namespace isoscope {

/// What the view sets comes first. The rest is taken from the measured subject that the model stands `beside`, if there
/// is one, and otherwise from the textbook's example.
HypercubeCosts hypercube_costs(const Catalogue& catalogue, MppKind kind, const Subject* beside, const View& view);

/// The first that is no analytic model; null if all are.
const Subject* first_measured(std::span<const Subject* const> subjects);

/// With the view's constants, speeds, gather and baseline. The first subject gives the unit of p. If any has unlike
/// processors, all use marked speeds. The catalogue must outlive the results.
std::vector<std::shared_ptr<const Scalability>> open_together(const Catalogue& catalogue,
                                                              std::span<const Subject* const> subjects,
                                                              const View& view, const std::stop_token& stop = {});

}  // namespace isoscope
