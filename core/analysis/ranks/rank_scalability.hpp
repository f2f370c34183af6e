// A distributed transform as something to draw: its model as lines, and its runs as points on them.
#pragma once

#include "core/analysis/ranks/rank_model.hpp"
#include "core/analysis/scaling/scalability.hpp"

namespace isoscope {

/// Over those ranks, and sizes from the least to the
/// most.
std::shared_ptr<const Scalability> rank_scalability(const RankModel& model, const Series& series,
                                                    const std::vector<double>& ranks, double least_n, double most_n);
/// Over the sizes and the ranks that the series ran.
std::shared_ptr<const Scalability> rank_scalability(const RankModel& model, const Series& series);

}  // namespace isoscope
