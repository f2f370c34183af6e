// A model for each group of a table's rows, and what the command line and the window print of it.
#pragma once

#include "core/analysis/tables/table_input.hpp"

namespace isoscope {

struct GroupFit {
    std::vector<Cell> key;
    Fit fit;
    /// Why there is no model.
    std::string reason;
};

/// Fills in what a request for a fit of points leaves open. The inputs are the counts that vary, and every other
/// setting that varies makes groups of its own.
FitRequest completed(FitRequest request, Dataset& points);

/// Throws InputError if no group gets one. `progress` hears from one thread at a time what share of all is done.
std::vector<GroupFit> fit_groups(const Dataset& table, const FitRequest& request, Warnings& warnings,
                                 const FitProgress& progress = {});

inline const std::vector<std::string> fit_report_names{"constants", "coefficients", "anova",
                                                       "screening", "methods",      "residuals"};
/// Throws InputError if the fit's method has no such report.
Table fit_report(const Fit& fit, const std::string& name);

/// The points that would teach the model most, with what it now predicts there.
Table suggestion_table(const Fit& fit, std::size_t count);

/// An input's number, or its category's name.
Cell input_cell(const Observations& data, std::size_t input, double value);
/// The reverse, for a category; NaN if the data lacks it.
double category_index(const Observations& data, std::size_t input, const std::string& name);

}  // namespace isoscope
