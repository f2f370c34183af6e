// Boosted trees, through XGBoost, for spaces that no formula fits. They model the target's logarithm around a power law
// of the inputs, since trees alone are flat between and beyond their points.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// With fewer, trees are no use.
inline constexpr std::size_t least_tree_points = 50;

/// The points are distinct.
Model fit_trees(const Observations& points);

/// Each input's share of the gain of a few shallow trees.
std::vector<double> tree_importances(const Observations& points);

}  // namespace isoscope
