// The roles of the columns that are not the size, the processors or the time.
#pragma once

#include "core/import/import_plan.hpp"

namespace isoscope {

/// Replaces lists of devices, such as "0,1,2" or "0-3", with their counts.
void count_listed_devices(DataTable& table);

/// Whether a column holds fractions that seldom repeat, and that are no round values or multiples of the least.
bool looks_measured(const DataTable& table, std::size_t column);

/// A column that is known as a result, a status or a counter is that. Any other is a parameter, unless it looks
/// measured. This also finds the rows that do not count.
void settle_other_columns(ImportPlan& plan, const TableOptions& options);

}  // namespace isoscope
