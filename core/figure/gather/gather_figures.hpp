// Figures of the view's network: where the data flows, who sends when, and how long each way of gathering takes.
#pragma once

#include "core/figure/scene.hpp"

namespace isoscope {

Figure gather_flow_figure(const Scene& scene);
Figure gather_schedule_figure(const Scene& scene);
Figure gather_times_figure(const Scene& scene);

}  // namespace isoscope
