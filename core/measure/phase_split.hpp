// Choosing the shares of a run in phases, where each phase has a best split of its own.
#pragma once

#include "core/measure/split.hpp"

namespace isoscope {

/// Finds, by trial runs, the shares with which the devices finish each phase together, and the fastest variants, and
/// assigns them. The devices first run for `warm_seconds`.
void tune_phases(Runner& runner, const TrialRun& run, double warm_seconds);

}  // namespace isoscope
