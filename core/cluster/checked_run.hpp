// A workload that is ready on every rank: planned, with its input, and with a way to check its result.
#pragma once

#include <functional>

#include "core/cluster/rank_transform.hpp"

namespace isoscope {

struct CheckedRun {
    std::function<void()> run;
    /// After the first run, the relative L2 distance from the reference; NaN if any output is unwritten. All ranks call
    /// it, and get the same answer.
    std::function<double()> error;
    double plan_seconds = 0;
};

/// All ranks call it. It throws Unrunnable on all of them, or on none.
CheckedRun prepare_on_ranks(const RankTask& task);

}  // namespace isoscope
