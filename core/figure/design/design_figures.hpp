#pragma once

#include "core/analysis/design/design.hpp"
#include "core/figure/scene.hpp"

namespace isoscope {

/// The subject's series, and those of other systems that solve the same problem.
std::vector<const Series*> design_series(const Catalogue& catalogue, const Subject& subject);
/// What the view's design settings ask of them.
std::vector<Candidate> design_candidates(const Scene& scene);

Figure design_front_figure(const Scene& scene);
/// The chosen machine beside a hypercube of the same total speed.
Figure equal_speed_figure(const Scene& scene);

}  // namespace isoscope
