// Ordinary least squares with the textbook's tests: t for each coefficient, and a sequential analysis of variance.
#pragma once

#include "core/base/table.hpp"

namespace isoscope {

struct Regression {
    std::vector<double> coefficients;
    std::vector<double> standard_errors;
    /// What each column explains after those before it.
    std::vector<double> sums_of_squares;
    double residual_squares = 0;
    double residual_freedom = 0;

    /// The first column is the intercept's, and these leave it out.
    double r_squared() const;
    double adjusted_r_squared() const;
    Table coefficient_table(const std::vector<std::string>& names) const;
    Table variance_table(const std::vector<std::string>& names) const;
};

/// The columns are independent, and no more than the rows.
Regression regress(const std::vector<std::vector<double>>& columns, const std::vector<double>& target);

}  // namespace isoscope
