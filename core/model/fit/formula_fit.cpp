#include "core/model/fit/formula_fit.hpp"

#include <random>

#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "core/base/latex.hpp"
#include "core/base/statistics.hpp"
#include "core/model/fit/constant_search.hpp"
#include "core/model/fit/validation.hpp"

namespace isoscope {
namespace {

constexpr std::size_t most_formula_points = 2000;

Constants joined(Constants fixed, const Names& names, const Eigen::VectorXd& values) {
    for (Eigen::Index k = 0; k < values.size(); ++k) fixed[names[k]] = values[k];
    return fixed;
}

/// (JᵀJ)⁻¹. Throws InputError for constants whose effect on the points is none, or that of the others.
Eigen::MatrixXd spread_of(const Eigen::MatrixXd& slopes, const Names& names) {
    constexpr double ridge = 1e-13;
    const Eigen::VectorXd scales = (slopes.colwise().norm().array() + 1e-150).inverse();
    const Eigen::MatrixXd scaled = slopes * scales.asDiagonal();
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(scales.size(), scales.size());
    const Eigen::MatrixXd inverse = (scaled.transpose() * scaled + ridge * identity).llt().solve(identity);
    Names unclear;
    for (Eigen::Index k = 0; k < scales.size(); ++k) {
        if (!(inverse(k, k) < 0.001 / ridge)) unclear.push_back(names[k]);
    }
    if (!unclear.empty())
        throw InputError(fmt::format("the points cannot determine {}: set a value, or time other sizes and counts",
                                     join(unclear, " and ")));
    return scales.asDiagonal() * inverse * scales.asDiagonal();
}

class FittedFormula : public TimeModel {
public:
    FittedFormula(Expression formula, Names inputs, Constants constants)
        : formula_(std::move(formula)), inputs_(std::move(inputs)), constants_(std::move(constants)) {}

    std::vector<std::string> parameters() const override { return inputs_; }
    Formula formula() const override {
        const std::string text = formula_.text() + (constants_.empty() ? "" : ", with " + constants_text(constants_));
        return {text, "\\text{" + latex_text(text) + "}"};
    }
    Estimate predict(std::span<const double> values) const override {
        Constants all = constants_;
        for (std::size_t input = 0; input < values.size(); ++input) all[inputs_[input]] = values[input];
        return {formula_.at(all)};
    }

private:
    Expression formula_;
    Names inputs_;
    Constants constants_;
};

}  // namespace

FittedConstants fit_constants(const Expression& formula, const Observations& points, const Constants& fixed) {
    for (const auto& [name, value] : fixed) {
        if (std::ranges::count(formula.names(), name) == 0 || std::ranges::count(points.names, name) > 0)
            throw InputError(name + " is set, but is no constant of the formula");
    }
    const Observations sample = points.sample(most_formula_points);
    const ConstantSearch search(formula, sample, fixed);
    const Names& names = search.unknowns();
    if (sample.size() < names.size())
        throw InputError(
            fmt::format("{} points cannot determine {} constants: {}", sample.size(), names.size(), join(names, ", ")));
    const Eigen::VectorXd best = search.best();
    const Eigen::ArrayXd errors = search.ratios(best).array().log();
    for (Eigen::Index row = 0; row < errors.size(); ++row) {
        if (std::isfinite(errors[row])) continue;
        Constants place;
        for (std::size_t k = 0; k < sample.names.size(); ++k) place[sample.names[k]] = sample.inputs[row][k];
        throw InputError("the formula gives no positive time at " + constants_text(place));
    }

    const auto freedom = static_cast<double>(sample.size() - names.size());
    const Eigen::MatrixXd spread = spread_of(search.slopes(best), names);
    const double noise = freedom > 0 ? std::sqrt(errors.square().sum() / freedom) : NAN;
    FittedConstants fitted{.values = joined(fixed, names, best),
                           .table = {.columns = {"name", "value", "low", "high", "reason"}},
                           .error = std::sqrt(errors.square().mean())};
    for (Eigen::Index k = 0; k < best.size(); ++k) {
        const double reach = freedom > 0 ? student_t_95(freedom) * noise * std::sqrt(spread(k, k)) : NAN;
        fitted.table.rows.push_back({names[k], best[k], number_cell(best[k] - reach), number_cell(best[k] + reach),
                                     text_cell(freedom == 0                ? "no point is left over to show the noise"
                                               : std::abs(best[k]) < reach ? "it cannot be told from zero"
                                                                           : "")});
    }
    for (const auto& [name, value] : fixed) fitted.table.rows.push_back({name, value, {}, {}, "it was set"});
    if (freedom == 0) return fitted;

    // Student's distribution in several dimensions. A seed makes the same data give the same interval.
    const Eigen::MatrixXd root = spread.llt().matrixL();
    std::mt19937_64 random(sample.size());
    std::normal_distribution normal;
    std::chi_squared_distribution chi_squared(freedom);
    for (std::size_t draw = 0; draw < draw_count; ++draw) {
        Eigen::VectorXd shift(best.size());
        for (double& value : shift) value = normal(random);
        fitted.draws.push_back(
            joined(fixed, names, best + root * shift * (noise * std::sqrt(freedom / chi_squared(random)))));
    }
    return fitted;
}

Fit fit_formula(const Observations& data, const Expression& formula, const Constants& fixed) {
    for (std::size_t input = 0; input < data.names.size(); ++input) {
        if (data.is_category(input))
            throw InputError("a formula needs numbers, and " + data.names[input] + " is a category");
    }
    const Observations points = distinct_points(data, 1).sample(most_formula_points);
    const FittedConstants whole = fit_constants(formula, points, fixed);
    const auto fitter = [&](const Observations& seen, bool is_whole) -> Model {
        if (is_whole) return std::make_shared<FittedFormula>(formula, points.names, whole.values);
        // A fold may leave a constant open, which then only shows as its error.
        const Expression own(formula.text());  // or the folds would wait for each other
        const ConstantSearch search(own, seen, fixed);
        return std::make_shared<FittedFormula>(formula, points.names, joined(fixed, search.unknowns(), search.best()));
    };
    Fit fit = cross_validate(points, fitter, "formula");
    fit.reports.emplace_back("constants", whole.table);
    return fit;
}

}  // namespace isoscope
