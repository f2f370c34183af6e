// Figures of transforms on ranks: who exchanges with whom, what calibration found, and how wrong the model is.
#pragma once

#include "core/figure/scene.hpp"

namespace isoscope {

/// How many stages the scene's algorithm has on the machine that `exchanges_figure` draws; 0 if it has none to show.
int drawn_stages(const Scene& scene);

Figure exchanges_figure(const Scene& scene);
Figure model_error_figure(const Scene& scene);

Figure message_cost_figure(const Scene& scene);
Figure update_cost_figure(const Scene& scene);

}  // namespace isoscope
