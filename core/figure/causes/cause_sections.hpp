// The causes of lost time as sections of a page or a report.
#pragma once

#include "core/figure/report.hpp"

namespace isoscope {

/// The sentences, the places and POP's metrics, at the explained run that is nearest to the scene's point. For a cost
/// formula, its counts. Empty if the subject has neither.
std::vector<Section> describe_causes(const Scene& scene);

}  // namespace isoscope
