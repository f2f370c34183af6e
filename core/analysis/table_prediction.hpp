#pragma once

#include "core/analysis/table_fit.hpp"

namespace isoscope {

/// The asked rows, each with its group's prediction and 95% interval, or the reason for none.
Table prediction_table(DataTable asked, const DataTable& fitted, const FitRequest& request,
                       const std::vector<GroupFit>& fits, Warnings& warnings);

}  // namespace isoscope
