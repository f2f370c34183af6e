// A subject's answer in words: the size that holds an efficiency on one machine, and how work must grow from there.
#pragma once

#include "core/analysis/scaling/measured_scaling.hpp"

namespace isoscope {

/// "To hold 80% efficiency on 64 threads, n must be about 38,000 (31,000 to 47,000), …"
std::string finding(const Scalability& subject, double efficiency, std::size_t machine);
/// For timings, at any count of processors.
std::string finding_at(const MeasuredScaling& timings, double efficiency, double p);
/// The first sentence alone, for a size that came from another model.
std::string size_sentence(const Scalability::About& about, double efficiency, const Machine& machine,
                          const Estimate& size);

}  // namespace isoscope
