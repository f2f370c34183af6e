// Points as rows: the same columns in the terminal, in files and in the window.
#pragma once

#include <span>

#include "core/base/table.hpp"
#include "core/study/point.hpp"

namespace isoscope {

using PointList = std::vector<const Point*>;
PointList pointers_to(std::span<const Point> points);

struct PointColumn {
    /// A `setting` tells points apart, a `reading` is a number that a visit found, and a `remark` is anything else.
    enum class Kind { setting, reading, remark };
    /// When a table for a terminal or a page has the column.
    enum class Brief { always, if_varied, never };

    std::string name;
    std::string meaning;
    std::function<Cell(const Point&)> value;
    Kind kind = Kind::remark;
    Brief brief = Brief::always;
};

/// The columns that every table of points has, and one for each further setting and reading that these points have.
std::vector<PointColumn> point_columns(std::span<const Point* const> points = {});

Table point_table(std::span<const Point> points);
/// The names of the columns that fit a terminal or a page.
Names brief_point_columns(std::span<const Point> points);

Table system_table(std::span<const System> systems);

/// "cpu=0.31 cuda:0=0.69"; null unless the point is a hybrid's.
Cell shares_cell(const Point& point);

}  // namespace isoscope
