// Weak scaling from times alone: efficiency is the rate of work on each processor, over the baseline's.
#pragma once

#include "core/analysis/scaling/measured_scaling.hpp"
#include "core/base/table.hpp"

namespace isoscope {

inline constexpr const char* weak_baseline =
    "Baseline: the run on p₀ whose work for each processor is nearest; E = (W/(p·T))/(W₀/(p₀·T₀)).";

/// The power of the size that the times on `p` processors grow as, by least squares on logarithms. Empty unless two
/// sizes ran there.
std::optional<double> growth_of_time(const std::vector<Timing>& timings, double p);

/// A row for each timing, with its `work`. Throws InputError for work that is not above zero.
Table weak_table(const std::vector<Timing>& timings, const std::vector<double>& work, double baseline_p);

}  // namespace isoscope
