// Two devices side by side: their peaks, what workloads make of them, and which is worth its price.
#pragma once

#include "core/figure/scene.hpp"

namespace isoscope {

Figure peak_rates_figure(const Scene& scene);
Figure peak_bandwidths_figure(const Scene& scene);
Figure transfers_figure(const Scene& scene);
Figure widths_figure(const Scene& scene);
Figure roofline_figure(const Scene& scene);
Figure overtaking_figure(const Scene& scene);
Figure per_dollar_figure(const Scene& scene);
Figure per_watt_figure(const Scene& scene);

}  // namespace isoscope
