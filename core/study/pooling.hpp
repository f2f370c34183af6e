// How new samples join those that a study has of the same point.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "core/study/point_row.hpp"

namespace isoscope {

/// The point that results when `next` follows `earlier`, whose `samples` gain those `added`, as further visits. An
/// attempt that failed fails an unfinished point, and a wrong run fails any. No other replaces a good time.
Point add_visits(const std::optional<Point>& earlier, std::vector<Sample>& samples, Point next,
                 std::vector<Sample> added);

/// The samples of runs that were moved aside, by the point that they were runs of.
using Replaced = std::map<std::tuple<std::string, Problem, Setup>, std::vector<Sample>>;
Replaced read_replaced(SQLite::Database& db, PointRows& rows);

/// Stores a new run of a point, and returns the point as it now stands.
Point record_point(PointRows& rows, Point point, std::vector<Sample> samples);

/// Stores those of another source's samples that the study lacks, and returns whether anything was new. `pooling` is
/// told if they join samples that the source lacks.
bool merge_point(PointRows& rows, Replaced& replaced, const Point& point, std::vector<Sample> offered,
                 const std::function<void(const Point&)>& pooling = {});

}  // namespace isoscope
