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

CheckedRun pairwise_exchange(const RankTask& task, bool overlaps);
CheckedRun cold_exchange(const RankTask& task);

/// The error of a result, from each rank's part of it. `sums` has the real and imaginary parts of the reference and of
/// the result, for each sampled bin. The energies are those of the whole spectrum: by Parseval's theorem, and as found.
double error_over_ranks(std::vector<long double> sums, long double expected_energy, long double energy);

}  // namespace isoscope
