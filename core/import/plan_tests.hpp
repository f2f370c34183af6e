// Tests a proposed plan against its table's numbers.
#pragma once

#include "core/import/plan_curves.hpp"

namespace isoscope {

/// Adds a doubt for each test that the plan fails. With `is_offer`, the columns that `given` ignores are tested too.
void test_plan(ImportPlan& plan, const PlanCurves& curves, const TableOptions& given, bool is_offer);

}  // namespace isoscope
