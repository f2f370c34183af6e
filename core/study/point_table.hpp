// Points as rows: the same columns in the terminal, in files and in the window.
#pragma once

#include <span>

#include "core/base/table.hpp"
#include "core/study/point.hpp"

namespace isoscope {

struct PointColumn {
    std::string name;
    std::string meaning;
    Cell (*value)(const Point&);
};

const std::vector<PointColumn>& point_columns();
Table point_table(std::span<const Point> points);
/// The columns that fit a terminal or a page.
std::vector<std::string> brief_point_columns(std::span<const Point> points);
Table system_table(std::span<const System> systems);

/// For messages: "fft f32 n=1024 batch=64 on cpu ×2".
std::string describe(const Problem& problem, const Setup& setup);

}  // namespace isoscope
