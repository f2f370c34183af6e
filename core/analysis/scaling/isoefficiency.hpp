// The questions that are solved on each draw of a model's efficiency. Efficiency need not rise with size on a real
// machine, so the required size is the smallest from which it stays at or above a target: the last crossing.
#pragma once

#include <span>

#include "core/model/estimate.hpp"

namespace isoscope {

/// The note says why if there is no value. Where the target holds already at the smallest size that is known, that size
/// is given as a bound. An interval's end is infinite if too many draws hold the target at no size.
struct RequiredSize : Estimate {
    /// The share of the draws in which some size holds the target.
    double chance = NAN;
    /// The efficiency at the largest size that was judged. The size exists exactly if this holds the target.
    Estimate ceiling = {};
    double reach = NAN;
};

/// Scans `sizes`, which rise, for each target.
std::vector<RequiredSize> solve_isoefficiency(const std::function<Estimate(double size)>& efficiency,
                                              std::span<const double> sizes, std::span<const double> targets);

/// The last of the rising `counts` at which each draw holds the target; infinite for a draw that holds it at the very
/// last, and 0 for one that holds it at none. With `is_whole`, any whole number between two counts may be the answer.
Estimate most_processors(std::span<const Estimate> efficiencies, std::span<const double> counts, double target,
                         bool is_whole);

/// The count at which each draw's time is least; infinite for a draw whose time still falls at the last.
Estimate fastest_count(std::span<const Estimate> times, std::span<const double> counts);

}  // namespace isoscope
