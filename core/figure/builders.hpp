// One function for each kind of figure. figure_types.hpp names them, and applies the user's edits.
#pragma once

#include "core/figure/scene.hpp"

namespace isoscope {

// curve_figures.cpp
/// Against p, for several sizes or target efficiencies.
Figure curves_over_p(const Scene& scene, Quantity quantity);
/// Against size, for several machines.
Figure curves_over_size(const Scene& scene, Quantity quantity);
/// Efficiency against size, as far as the size that the chosen machine needs, which is marked.
Figure required_size_figure(const Scene& scene);
/// The subject and its overlays, through the chosen point.
Figure slice_over_p(const Scene& scene, Quantity quantity);
Figure slice_over_argument(const Scene& scene, Quantity quantity);

// field_figures.cpp
Figure heat_map(const Scene& scene, Quantity quantity);
Figure surface(const Scene& scene, Quantity quantity);
Figure winner_map(const Scene& scene);

// overhead_figure.cpp
Figure overhead_figure(const Scene& scene);

// law_figures.cpp
Figure weak_scaling_figure(const Scene& scene);
Figure karp_flatt_figure(const Scene& scene);
Figure amdahl_figure(const Scene& scene);
Figure gustafson_figure(const Scene& scene);

// hybrid_figures.cpp
Figure stages_figure(const Scene& scene);
Figure shares_figure(const Scene& scene);
Figure hybrid_gain_figure(const Scene& scene);
Figure time_by_share_figure(const Scene& scene);
Figure timeline_figure(const Scene& scene);

// verification_figures.cpp
Figure predicted_figure(const Scene& scene);
Figure prediction_error_figure(const Scene& scene);

/// A quantity against p at one size or target: the ladder as a line, and real runs of any machine as points.
std::vector<Trace> traces_over_p(const Scalability& subject, Quantity quantity, double argument,
                                 const std::string& name, int colour);
/// S = p/p₀ across the subject's machines.
Trace ideal_speedup(const Scalability::About& about);

}  // namespace isoscope
