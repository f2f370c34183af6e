#pragma once

#include "core/analysis/tables/table_fit.hpp"
#include "core/import/formats/data_table.hpp"

namespace isoscope {

/// The asked rows, each with its group's prediction and 95% interval, or the reason for none.
Table prediction_table(const DataTable& asked, const Dataset& fitted, const FitRequest& request,
                       const std::vector<GroupFit>& fits);

}  // namespace isoscope
