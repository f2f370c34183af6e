// One visit to a point on the ranks of this job: prepare, check the result unless an earlier visit has, and sample.
#pragma once

#include "core/cluster/ranks.hpp"
#include "core/measure/visit.hpp"

namespace isoscope {

/// All ranks call it, and all throw MachineBusy if any rank's core was taken.
Sampling sample_on_ranks(const Ranks& ranks, Timeable subject, const SamplingRule& rule);

/// All ranks call it, and get the same samples. A sample is the slowest rank's time since all left a barrier. A
/// simulation is one run, from the start of simulated time. What is thrown may be thrown on one rank alone.
Visit measure_on_ranks(Ranks& ranks, const Task& task, const SamplingRule& rule, bool is_checked);

}  // namespace isoscope
