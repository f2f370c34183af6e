// Fits the cost p·T of runs as serial work plus overhead, each a sum of a few terms with positive factors. Many such
// sums are tried, and all that the data cannot rule out are kept, so that an interval can allow for the choice.
#pragma once

#include <span>
#include <vector>

namespace isoscope {

struct TimedRun {
    double size = 0;
    double p = 1;
    double seconds = 0;
};

/// n^size_power · log₂^size_logs n · g(p), where g is p^p_power · log₂^p_logs p, less its value at p = 1.
struct CostTerm {
    /// `work` has g = 1. `start` is a fixed time on any count of processors, so its g is p.
    enum class Kind { work, start, overhead };

    Kind kind = Kind::overhead;
    double size_power = 0;
    int size_logs = 0;
    double p_power = 0;
    int p_logs = 0;
    double factor = 1;

    /// Both are without the factor.
    double of_size(double size) const;
    double of_processors(double p) const;
};

/// The first term is the work.
using CostLaw = std::vector<CostTerm>;

double cost_of(const CostLaw& law, double size, double p);

struct OverheadSearch {
    /// Empty if there are too few runs.
    CostLaw best;
    /// Laws that the data makes likely, each as often as it is likely, with factors drawn from their uncertainty.
    std::vector<CostLaw> draws;
};

/// The same runs always give the same result.
OverheadSearch search_overhead(std::span<const TimedRun> runs);

}  // namespace isoscope
