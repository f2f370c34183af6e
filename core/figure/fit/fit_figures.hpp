// A fitted model along one input, and the checks on it. The checks use predictions of points that were held out.
#pragma once

#include "core/figure/report.hpp"

namespace isoscope {

Figure what_if_figure(const Scene& scene);
Figure actual_figure(const Scene& scene);
Figure residuals_figure(const Scene& scene);
Figure quantiles_figure(const Scene& scene);

/// Its formula, its error, what it predicts at the what-if point, what to measure next, and its statistics.
std::vector<Section> describe_fit(const Scene& scene);

}  // namespace isoscope
