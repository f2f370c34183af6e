// Filtering and sorting points by the columns of point_table.hpp.
#pragma once

#include <span>

#include "core/study/point.hpp"

namespace isoscope {

struct PointQuery {
    /// Terms that must all hold. A term is a word that any text column contains, or a comparison such as `n>=2^10`,
    /// `device=cpu` or `status!=ok`. Letter case does not matter.
    std::string filter;
    /// An index into the columns; below zero keeps the study's order. Nulls come last either way.
    int sort_column = -1;
    bool descending = false;
};

/// The indices of the points that match, in order. Throws InputError for a comparison that makes no sense.
std::vector<std::size_t> select_points(std::span<const Point> points, const PointQuery& query);

}  // namespace isoscope
