#pragma once

#include "core/analysis/design.hpp"
#include "core/figure/scene.hpp"

namespace isoscope {

/// The subject's family, and those of other systems that solve the same problem.
std::vector<std::size_t> design_families(const Catalogue& catalogue, const Subject& subject);
/// What the view's design settings ask of them.
std::vector<Candidate> design_candidates(const Scene& scene);

Figure design_front_figure(const Scene& scene);
/// The chosen machine beside a hypercube of the same total speed.
Figure equal_speed_figure(const Scene& scene);

}  // namespace isoscope
