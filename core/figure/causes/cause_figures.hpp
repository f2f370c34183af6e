// Figures of where the time goes: the causes over p and over the size, and the traffic between ranks.
#pragma once

#include "core/figure/scene.hpp"

namespace isoscope {

/// The subject's timings, even if its curves come from a model.
std::shared_ptr<const Scalability> timings_of(const Scene& scene);

Figure causes_over_p_figure(const Scene& scene);
Figure causes_over_size_figure(const Scene& scene);
Figure traffic_figure(const Scene& scene);

}  // namespace isoscope
