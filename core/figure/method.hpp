// How a study's points were made, from what the study records.
#pragma once

#include "core/figure/report.hpp"

namespace isoscope {

/// A section for our own workloads, one for each user's program, and one for imported times, as far as it has those.
std::vector<Section> method_sections(const Snapshot& study);

}  // namespace isoscope
