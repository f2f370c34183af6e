// Choosing among points by their columns.
#pragma once

#include "core/space/filter.hpp"
#include "core/space/sweep_request.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {

/// The points that pass a filter, in their order. Throws InputError for a column that they do not have.
PointList select_points(PointList points, const Filter& filter);
/// Nulls come last either way.
void sort_points(PointList& points, const PointColumn& column, bool is_descending);

/// What a command was told to look at: a value for any of `selection_columns`. An empty value means any.
using Selection = Facts;
/// Empty if the selection has none for that column.
std::string selected(const Selection& selection, const std::string& column);
/// The system, and each variant.
std::vector<PointColumn> selection_columns();

using PointTest = std::function<bool(const Point&)>;
/// What `narrow` would keep, for points that come one at a time. `known` has every value of the selection's columns,
/// and every further column.
PointTest test_of(const Snapshot& known, const Selection& selection, const Filter& filter);

/// Sets aside the points that a selection rules out. A point stays if the setting does not apply to it. Throws
/// InputError for a value that no point has.
void narrow(Snapshot& snapshot, const Selection& selection);
/// Sets aside the points that fail a filter. Throws InputError if that leaves none.
void narrow(Snapshot& snapshot, const Filter& filter, const std::string& source);

enum class Systems { one, any };
/// Throws InputError, naming the option to give, unless the usable points agree in all of `selection_columns`.
void require_one_kind(const Snapshot& snapshot, Systems systems = Systems::one);

/// A shape also says which of a study's transforms are meant.
Selection with_shape(Selection selection, const SizeLists& sizes);

}  // namespace isoscope
