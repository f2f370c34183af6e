#include "core/model/fit/regression.hpp"

#include <numeric>

#include <Eigen/QR>

#include "core/base/statistics.hpp"

namespace isoscope {

Regression regress(const std::vector<std::vector<double>>& columns, const std::vector<double>& target) {
    const auto rows = std::ssize(target);
    const auto count = std::ssize(columns);
    Eigen::MatrixXd a(rows, count);
    for (Eigen::Index k = 0; k < count; ++k) a.col(k) = Eigen::VectorXd::Map(columns[k].data(), rows);
    const Eigen::HouseholderQR<Eigen::MatrixXd> qr(a);
    const Eigen::VectorXd effects = qr.householderQ().transpose() * Eigen::VectorXd::Map(target.data(), rows);
    const Eigen::MatrixXd inverse =
        qr.matrixQR().topRows(count).triangularView<Eigen::Upper>().solve(Eigen::MatrixXd::Identity(count, count));

    Regression result{.residual_squares = effects.tail(rows - count).squaredNorm(),
                      .residual_freedom = static_cast<double>(rows - count)};
    for (Eigen::Index k = 0; k < count; ++k) {
        result.coefficients.push_back(inverse.row(k).dot(effects.head(count)));
        result.standard_errors.push_back(inverse.row(k).norm() *
                                         std::sqrt(result.residual_squares / result.residual_freedom));
        result.sums_of_squares.push_back(effects[k] * effects[k]);
    }
    return result;
}

double Regression::r_squared() const {
    const double explained = std::reduce(sums_of_squares.begin() + 1, sums_of_squares.end());
    return explained / (explained + residual_squares);
}

double Regression::adjusted_r_squared() const {
    return 1 - (1 - r_squared()) * (residual_freedom + static_cast<double>(coefficients.size()) - 1) / residual_freedom;
}

Table Regression::coefficient_table(const std::vector<std::string>& names) const {
    Table table{.columns = {"term", "coefficient", "standard_error", "t", "p_value"},
                .summary = {{"r_squared", number_cell(r_squared())},
                            {"adjusted_r_squared", number_cell(adjusted_r_squared())}}};
    for (std::size_t k = 0; k < names.size(); ++k) {
        const double t = coefficients[k] / standard_errors[k];
        table.rows.push_back({names[k], coefficients[k], number_cell(standard_errors[k]), number_cell(t),
                              number_cell(f_test(t * t, 1, residual_freedom))});
    }
    return table;
}

Table Regression::variance_table(const std::vector<std::string>& names) const {
    Table table{.columns = {"source", "degrees_of_freedom", "sum_of_squares", "mean_square", "f", "p_value"}};
    const double noise = residual_squares / residual_freedom;
    const auto add = [&](const std::string& source, double freedom, double squares) {
        const double f = squares / freedom / noise;
        table.rows.push_back({source, number_cell(freedom), squares, number_cell(squares / freedom), number_cell(f),
                              number_cell(f_test(f, freedom, residual_freedom))});
    };
    for (std::size_t k = 1; k < names.size(); ++k) add(names[k], 1, sums_of_squares[k]);
    add("all terms", static_cast<double>(names.size()) - 1,
        std::reduce(sums_of_squares.begin() + 1, sums_of_squares.end()));
    table.rows.push_back({"residual", number_cell(residual_freedom), residual_squares, number_cell(noise), {}, {}});
    return table;
}

}  // namespace isoscope
