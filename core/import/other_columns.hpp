// The roles of the columns that are not the size, the processors or the time.
#pragma once

#include "core/import/import_plan.hpp"

namespace isoscope {

/// Gives the plan a question about those columns, unless it has one.
void ask(ImportPlan& plan, const std::vector<std::size_t>& columns, const std::string& question);

/// Whether a column holds fractions that seldom repeat, and that are no round values or multiples of the least.
bool looks_measured(const DataTable& table, std::size_t column);

/// A column that is known as a result, a status or a counter is that. Any other is a parameter, unless it looks
/// measured. A parameter that changes together with the processors is a question. This also finds the rows that do not
/// count.
void settle_other_columns(ImportPlan& plan, const std::vector<Meaning>& meanings, const TableOptions& options);

}  // namespace isoscope
