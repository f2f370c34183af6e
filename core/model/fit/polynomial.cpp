#include "core/model/fit/polynomial.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include <Eigen/QR>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/statistics.hpp"
#include "core/base/table.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

constexpr int most_degree = 5;
constexpr std::size_t most_terms = 200;

/// A term's power of each input.
using Powers = std::vector<int>;

/// Every product up to a total degree, lowest first. An input with k values supports powers below k.
std::vector<Powers> terms_up_to(int degree, const std::vector<int>& levels) {
    std::vector<Powers> terms{Powers(levels.size())};
    for (std::size_t t = 0; t < terms.size() && terms.size() <= most_terms; ++t) {
        if (std::reduce(terms[t].begin(), terms[t].end()) == degree) break;
        for (std::size_t k = 0; k < levels.size(); ++k) {
            Powers next = terms[t];
            if (++next[k] < levels[k] && std::ranges::find(terms, next) == terms.end()) terms.push_back(next);
        }
    }
    return terms;
}

class Polynomial : public TimeModel {
public:
    Polynomial(const Observations& points, std::vector<Powers> terms) : names_(points.names), terms_(std::move(terms)) {
        for (std::size_t k = 0; k < names_.size(); ++k) {
            const auto levels = points.levels(k);
            least_.push_back(levels.front());
            most_.push_back(levels.back());
            const double largest = std::max(std::abs(least_[k]), std::abs(most_[k]));
            scales_.push_back(largest > 0 ? largest : 1);
        }
    }

    /// Returns the cross-validated error, or nothing if the data cannot tell the terms apart.
    std::optional<double> fit(const Observations& design) {
        const auto rows = std::ssize(design.targets);
        const auto columns = std::ssize(terms_);
        Eigen::MatrixXd a(rows, columns);
        Eigen::VectorXd b(rows);
        for (Eigen::Index i = 0; i < rows; ++i) {
            a.row(i) = features(design.inputs[i]) / design.targets[i];
            b[i] = 1;
        }
        const Eigen::VectorXd inverse_norms = a.colwise().norm().cwiseInverse();
        Eigen::ColPivHouseholderQR<Eigen::MatrixXd> qr(a * inverse_norms.asDiagonal());
        if (!inverse_norms.allFinite() || qr.setThreshold(1e-10).rank() < columns) return std::nullopt;
        coefficients_ = qr.solve(b).cwiseProduct(inverse_norms);
        const Eigen::MatrixXd r_inverse = qr.matrixR().topRows(columns).triangularView<Eigen::Upper>().solve(
            Eigen::MatrixXd::Identity(columns, columns));
        whitening_ = inverse_norms.asDiagonal() * (qr.colsPermutation() * r_inverse);
        if (rows == columns) return NAN;

        // Leaving a point out scales its residual by 1/(1 − leverage), so nothing is fitted twice.
        const Eigen::ArrayXd leverage = (a * whitening_).rowwise().squaredNorm();
        const Eigen::ArrayXd left_out = (a * coefficients_ - b).array() / (1 - leverage).max(1e-12);
        spread_ = student_t_95(static_cast<double>(rows - columns)) *
                  std::sqrt((left_out.square() * (1 - leverage).max(0)).mean());
        for (Eigen::Index i = 0; i < rows; ++i) held_out.push_back(design.targets[i] * (1 + left_out[i]));
        return left_out.abs().mean();
    }

    std::vector<std::string> parameters() const override { return names_; }

    Estimate predict(std::span<const double> values) const override {
        Estimate result;
        for (std::size_t k = 0; k < names_.size(); ++k)
            result.extrapolated |= values[k] < least_[k] || values[k] > most_[k];
        const Eigen::RowVectorXd row = features(values);
        const double value = row.dot(coefficients_);
        if (!(value > 0 && std::isfinite(value))) {
            result.note = "the polynomial gives no positive value here";
            return result;
        }
        const double leverage = (row * whitening_ / value).squaredNorm();
        const double factor = std::exp(spread_ * std::sqrt(1 + leverage));
        return {value, value / factor, value * factor, Origin::predicted, result.extrapolated};
    }

    Formula formula() const override {
        Formula sum;
        for (std::size_t t = 0; t < terms_.size(); ++t) {
            double coefficient = coefficients_[static_cast<Eigen::Index>(t)];
            Formula factors;
            for (std::size_t k = 0; k < names_.size(); ++k) {
                const int power = terms_[t][k];
                if (power == 0) continue;
                const std::string raised = power > 1 ? fmt::format("^{}", power) : "";
                factors.text += "·" + names_[k] + raised;
                factors.latex += " \\, " + latex_name(names_[k]) + raised;
                coefficient /= std::pow(scales_[k], power);
            }
            add_term(sum, coefficient, factors);
        }
        return sum;
    }

    /// Each point's prediction with that point left out.
    std::vector<double> held_out;

private:
    Eigen::RowVectorXd features(std::span<const double> values) const {
        Eigen::RowVectorXd row = Eigen::RowVectorXd::Ones(std::ssize(terms_));
        for (std::size_t k = 0; k < names_.size(); ++k) {
            const double x = values[k] / scales_[k];
            for (Eigen::Index t = 0; t < row.size(); ++t) row[t] *= std::pow(x, terms_[t][k]);
        }
        return row;
    }

    std::vector<std::string> names_;
    std::vector<double> least_, most_, scales_;
    std::vector<Powers> terms_;
    Eigen::VectorXd coefficients_;
    /// A weighted row times this has the row's leverage as its squared length.
    Eigen::MatrixXd whitening_;
    double spread_ = NAN;
};

}  // namespace

Fit fit_polynomial(const Observations& data, int least_degree) {
    const Observations design = distinct_points(data, std::max(2, least_degree + 1));
    const std::size_t points = design.size();
    std::vector<int> levels;
    for (std::size_t k = 0; k < design.names.size(); ++k) {
        if (design.is_category(k))
            throw InputError(
                fmt::format("a polynomial needs numbers, and {} is a category: move it to --by", design.names[k]));
        levels.push_back(static_cast<int>(design.levels(k).size()));
    }
    std::vector<Fit> fits;
    const int first_degree = std::max(least_degree, points == 2 && data.names.size() == 1 ? 1 : 0);
    for (int degree = first_degree; degree <= most_degree; ++degree) {
        auto terms = terms_up_to(degree, levels);
        if (terms.size() > std::min(most_terms, fits.empty() ? points : points - 1)) break;
        auto model = std::make_shared<Polynomial>(design, std::move(terms));
        const auto error = model->fit(design);
        if (error) fits.push_back({model, "polynomial", degree, design, model->held_out, *error});
    }
    if (fits.empty()) throw InputError("the values of " + join(data.names, " and ") + " are too close together to fit");
    const double best = std::ranges::min(fits, {}, &Fit::cv_error).cv_error;
    return *std::ranges::find_if(fits, [&](const Fit& fit) { return !(fit.cv_error > 1.1 * best + 1e-9); });
}

}  // namespace isoscope
