#include "core/model/polynomial.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>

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

/// The distinct points of the data, and each input's range.
struct Design {
    std::vector<std::string> names;
    std::vector<std::vector<double>> inputs;
    std::vector<double> targets;
    std::vector<double> least, most;
    std::vector<int> levels;
};

Design distinct_points(const Observations& data) {
    std::map<std::vector<double>, std::vector<double>> repeats;
    for (std::size_t i = 0; i < data.targets.size(); ++i) repeats[data.inputs[i]].push_back(data.targets[i]);
    Design design{data.names};
    for (const auto& [inputs, targets] : repeats) {
        design.inputs.push_back(inputs);
        design.targets.push_back(median(targets));
    }
    for (std::size_t k = 0; k < data.names.size() && !repeats.empty(); ++k) {
        std::set<double> values;
        for (const auto& inputs : design.inputs) values.insert(inputs[k]);
        design.least.push_back(*values.begin());
        design.most.push_back(*values.rbegin());
        design.levels.push_back(static_cast<int>(values.size()));
    }
    return design;
}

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
    Polynomial(const Design& design, std::vector<Powers> terms, bool logarithmic)
        : names_(design.names),
          least_(design.least),
          most_(design.most),
          terms_(std::move(terms)),
          logarithmic_(logarithmic) {
        for (std::size_t k = 0; k < names_.size(); ++k) {
            const double largest = std::max(std::abs(least_[k]), std::abs(most_[k]));
            scales_.push_back(logarithmic   ? std::exp2(std::round(std::log2(least_[k] * most_[k]) / 2))
                              : largest > 0 ? largest
                                            : 1);
        }
    }

    /// Returns the cross-validated error, or nothing if the data cannot tell the terms apart.
    std::optional<double> fit(const Design& design) {
        const auto rows = std::ssize(design.targets);
        const auto columns = std::ssize(terms_);
        Eigen::MatrixXd a(rows, columns);
        Eigen::VectorXd b(rows);
        for (Eigen::Index i = 0; i < rows; ++i) {
            a.row(i) = features(design.inputs[i]) / (logarithmic_ ? 1 : design.targets[i]);
            b[i] = logarithmic_ ? std::log(design.targets[i]) : 1;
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
        return logarithmic_ ? (left_out.exp() - 1).abs().mean() : left_out.abs().mean();
    }

    std::vector<std::string> parameters() const override { return names_; }

    Estimate predict(std::span<const double> values) const override {
        Estimate result;
        for (std::size_t k = 0; k < names_.size(); ++k)
            result.extrapolated |= values[k] < least_[k] || values[k] > most_[k];
        const Eigen::RowVectorXd row = features(values);
        const double value = logarithmic_ ? std::exp(row.dot(coefficients_)) : row.dot(coefficients_);
        if (!(value > 0 && std::isfinite(value))) {
            result.note = "the polynomial gives no positive value here";
            return result;
        }
        const double leverage = (row * whitening_ / (logarithmic_ ? 1 : value)).squaredNorm();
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
                const std::string name = fmt::format("\\mathit{{{}}}", latex_text(names_[k]));
                factors.text += "·" + (logarithmic_ ? fmt::format("log2({}/{})", names_[k], scales_[k]) : names_[k]);
                factors.latex += " \\, " + (logarithmic_ ? fmt::format("\\log_2({}/{})", name, scales_[k]) : name);
                if (power > 1)
                    factors = {fmt::format("{}^{}", factors.text, power), fmt::format("{}^{}", factors.latex, power)};
                if (!logarithmic_) coefficient /= std::pow(scales_[k], power);
            }
            const char* sign = coefficient < 0 ? (t == 0 ? "-" : " - ") : (t == 0 ? "" : " + ");
            const std::string digits = fmt::format("{:.6g}", std::abs(coefficient));
            sum.text += sign + digits + factors.text;
            sum.latex += sign + latex_number(digits) + factors.latex;
        }
        return logarithmic_ ? Formula{"exp(" + sum.text + ")", "\\exp\\left(" + sum.latex + "\\right)"} : sum;
    }

private:
    Eigen::RowVectorXd features(std::span<const double> values) const {
        Eigen::RowVectorXd row = Eigen::RowVectorXd::Ones(std::ssize(terms_));
        for (std::size_t k = 0; k < names_.size(); ++k) {
            const double x = logarithmic_ ? std::log2(values[k] / scales_[k]) : values[k] / scales_[k];
            for (Eigen::Index t = 0; t < row.size(); ++t) row[t] *= std::pow(x, terms_[t][k]);
        }
        return row;
    }

    std::vector<std::string> names_;
    std::vector<double> least_, most_, scales_;
    std::vector<Powers> terms_;
    bool logarithmic_;
    Eigen::VectorXd coefficients_;
    /// A weighted row times this has the row's leverage as its squared length.
    Eigen::MatrixXd whitening_;
    double spread_ = NAN;
};

}  // namespace

Fit fit_polynomial(const Observations& data, PolynomialOptions options) {
    const Design design = distinct_points(data);
    const std::size_t points = design.targets.size();
    const std::size_t needed = std::max(2, options.least_degree + 1);
    if (points < needed)
        throw InputError(fmt::format("a fit needs {} different values of {}, and there {}", needed,
                                     join(data.names, " and "), points == 1 ? "is 1" : fmt::format("are {}", points)));

    std::vector<Fit> fits;
    const int first_degree = std::max(options.least_degree, points == 2 && data.names.size() == 1 ? 1 : 0);
    for (int degree = first_degree; degree <= most_degree; ++degree) {
        auto terms = terms_up_to(degree, design.levels);
        if (terms.size() > std::min(most_terms, fits.empty() ? points : points - 1)) break;
        auto model = std::make_shared<Polynomial>(design, std::move(terms), options.logarithmic);
        const auto error = model->fit(design);
        if (error)
            fits.push_back({model, options.logarithmic ? "log-polynomial" : "polynomial", degree, points, *error});
    }
    if (fits.empty()) throw InputError("the values of " + join(data.names, " and ") + " are too close together to fit");
    const double best = std::ranges::min(fits, {}, &Fit::cv_error).cv_error;
    return *std::ranges::find_if(fits, [&](const Fit& fit) { return !(fit.cv_error > 1.1 * best + 1e-9); });
}

Fit fit_best_polynomial(const Observations& data) {
    Fit plain = fit_polynomial(data);
    const auto positive = [](const std::vector<double>& row) { return std::ranges::min(row) > 0; };
    if (!std::ranges::all_of(data.inputs, positive)) return plain;
    Fit logarithmic = fit_polynomial(data, {.logarithmic = true});
    return logarithmic.cv_error + 1e-9 < plain.cv_error ? logarithmic : plain;
}

}  // namespace isoscope
