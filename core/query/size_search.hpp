// Verifies a program's required size by a search: run the predicted size, fit again, and go on until a run is at the
// target efficiency.
#pragma once

#include "core/query/program_sweep.hpp"

namespace isoscope {

struct SizeSearch {
    /// Of the runs that the search made, the nearest to the target.
    std::optional<Performance> nearest;
    /// What was predicted of that run before it was made; NaN if nothing was.
    double predicted_efficiency = NAN;
    int steps = 0;
    /// Why the search ended short of the target; empty if it did not.
    std::string reason;
};

/// `series` is the settings of some of the sweep's points, but for their counts of processors.
SizeSearch search_size(ProgramSweep& sweep, const Settings& series, double target, double p);

}  // namespace isoscope
