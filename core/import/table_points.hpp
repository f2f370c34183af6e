// An import plan applied: a table's runs as a study's points. Rows that agree in the size, the processors and every
// parameter are one point's samples. What is left out on the way is counted, never hidden.
#pragma once

#include "core/import/import_plan.hpp"
#include "core/study/point.hpp"

namespace isoscope {

struct TablePoints {
    RecordingSource points;
    /// The options that state the plan; empty for a file that needs none.
    std::optional<TableOptions> plan = {};
    Warnings warnings = {};
    /// The file's own columns of speedup or efficiency that its points give.
    Names reproduced = {};
};

/// Throws InputError, before it hands over any point, if the plan has a question or no row is of use.
TablePoints table_points(ImportPlan plan);

/// The name that a file's column is stored under: its own, or `file_` and that where it would pass for a column of
/// ours.
std::string stored_name(const std::string& heading);

}  // namespace isoscope
