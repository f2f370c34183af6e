// Whether a plan reproduces the speedup or efficiency that its file has, or explains another column by the time.
#pragma once

#include "core/import/plan_curves.hpp"

namespace isoscope {

/// `proportional` allows another baseline, such as a serial program.
enum class Agreement { untested, none, proportional, exact };

/// Compares a column with p^power/T along each curve: the power is 0 for a speedup, and −1 for an efficiency.
Agreement agreement(const PlanCurves& curves, std::size_t column, int power);

/// Whole numbers are taken for a speedup or an efficiency only as percentages.
bool may_be_ratio(const DataTable& table, std::size_t column);

/// Fills in `plan.reproduced`, or adds a doubt if the file has a speedup or efficiency that the plan does not give.
void test_own_results(ImportPlan& plan, const PlanCurves& curves, const TableOptions& given);

}  // namespace isoscope
