#include "core/model/fit/stepwise.hpp"

#include <algorithm>

#include <Eigen/Core>

#include "core/model/fit/regression.hpp"
#include "core/model/fit/screening.hpp"
#include "core/model/fit/stepwise_terms.hpp"

namespace isoscope {
namespace {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
/// The intercept has no factors.
using BasisProduct = std::vector<Basis>;

constexpr std::size_t most_factors = 3;
constexpr std::size_t most_stepwise_terms = 60;
constexpr std::size_t most_stepwise_points = 4000;

double product_at(const BasisProduct& term, std::span<const double> values) {
    double product = 1;
    for (const Basis& factor : term) product *= factor.at(values);
    return product;
}

/// Either way, a residual is about the relative error.
struct Form {
    const Observations& points;
    bool in_logs;

    std::vector<double> target() const {
        std::vector<double> values;
        for (const double y : points.targets) values.push_back(in_logs ? std::log(y) : 1);
        return values;
    }

    std::vector<double> column(const BasisProduct& term) const {
        std::vector<double> values;
        for (std::size_t row = 0; row < points.size(); ++row)
            values.push_back(product_at(term, points.inputs[row]) / (in_logs ? 1 : points.targets[row]));
        return values;
    }

    Regression fit(const std::vector<BasisProduct>& terms) const {
        std::vector<std::vector<double>> columns;
        for (const BasisProduct& term : terms) columns.push_back(column(term));
        return regress(columns, target());
    }

    double misfit(double squares) const {
        const auto count = static_cast<double>(points.size());
        return count * std::log(std::max(squares, 0.0) / count + 1e-13);
    }

    /// Beyond the criterion's log N, a term pays for being the best of many.
    double cost(const BasisProduct& term) const {
        double sum = std::log(points.size());
        for (const Basis& factor : term) sum += 2 + factor.cost(in_logs);
        return sum;
    }
};

Vector as_vector(const std::vector<double>& values) {
    return Vector::Map(values.data(), std::ssize(values));
}

/// Offers each term that is in, times each basis.
std::vector<BasisProduct> add_terms(const Form& form, const std::vector<Basis>& bases) {
    const auto rows = std::ssize(form.points.targets);
    const auto room =
        static_cast<Eigen::Index>(std::clamp<std::size_t>(form.points.size() / 3 + 1, 1, most_stepwise_terms));
    Matrix values(rows, std::ssize(bases));
    for (Eigen::Index b = 0; b < values.cols(); ++b)
        values.col(b) = as_vector(Form{form.points, true}.column({bases[b]}));
    Matrix columns(rows, room);
    Matrix orthonormal(rows, room);
    // For each basis and term, their product's square, and the part of it that is new.
    Matrix wholes(values.cols(), room);
    Matrix fresh(values.cols(), room);
    Vector residual = as_vector(form.target());

    std::vector<BasisProduct> terms;
    for (BasisProduct next;;) {
        const auto k = std::ssize(terms);
        Vector column = columns.col(k) = as_vector(form.column(next));
        for (int pass = 0; pass < 2; ++pass)
            column -= orthonormal.leftCols(k) * (orthonormal.leftCols(k).transpose() * column);
        orthonormal.col(k) = column.normalized();
        residual -= orthonormal.col(k).dot(residual) * orthonormal.col(k);
        terms.push_back(next);
        if (k + 1 == room) return terms;

        const auto with_bases = [&](const Matrix& others) { return Matrix(values.transpose() * others); };
        fresh.leftCols(k) -= with_bases(orthonormal.col(k).asDiagonal() * columns.leftCols(k)).cwiseAbs2();
        wholes.col(k) = values.cwiseAbs2().transpose() * columns.col(k).cwiseAbs2();
        fresh.col(k) = wholes.col(k) -
                       with_bases(columns.col(k).asDiagonal() * orthonormal.leftCols(k + 1)).rowwise().squaredNorm();
        const Matrix products = with_bases(residual.asDiagonal() * columns.leftCols(k + 1));

        const double squares = residual.squaredNorm();
        double best = form.misfit(squares);
        next.clear();
        for (Eigen::Index t = 0; t <= k; ++t) {
            for (Eigen::Index b = 0; b < values.cols() && terms[t].size() < most_factors; ++b) {
                if (!(fresh(b, t) > 1e-9 * wholes(b, t)) ||
                    std::ranges::count(terms[t], bases[b].input, &Basis::input) > 0)
                    continue;
                BasisProduct term = terms[t];
                term.push_back(bases[b]);
                if (const double score =
                        form.misfit(squares - products(b, t) * products(b, t) / fresh(b, t)) + form.cost(term);
                    score < best) {
                    best = score;
                    next = term;
                }
            }
        }
        if (next.empty()) return terms;
    }
}

/// Returns the criterion of those that are left.
double drop_terms(const Form& form, std::vector<BasisProduct>& terms) {
    while (true) {
        const Regression all = form.fit(terms);
        const double misfit = form.misfit(all.residual_squares);
        double costs = 0;
        std::pair<double, std::size_t> weakest{0, 0};
        for (std::size_t k = 1; k < terms.size(); ++k) {
            costs += form.cost(terms[k]);
            const double t = all.coefficients[k] / all.standard_errors[k];
            const double without = all.residual_squares * (1 + t * t / all.residual_freedom);
            if (const double change = form.misfit(without) - misfit - form.cost(terms[k]); change < weakest.first)
                weakest = {change, k};
        }
        if (weakest.second == 0) return misfit + costs;
        terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(weakest.second));
    }
}

struct StepwiseModel : TimeModel {
    std::vector<std::string> names;
    std::vector<BasisProduct> terms;
    std::vector<double> coefficients;
    bool in_logs = true;
    Formula written;

    std::vector<std::string> parameters() const override { return names; }
    Formula formula() const override { return written; }

    Estimate predict(std::span<const double> values) const override {
        double sum = 0;
        for (std::size_t k = 0; k < terms.size(); ++k) sum += coefficients[k] * product_at(terms[k], values);
        return {in_logs ? std::exp(sum) : sum};
    }
};

}  // namespace

StepwiseFit fit_stepwise(const Observations& points) {
    const Observations chosen_on = points.sample(most_stepwise_points);
    const Screening screening = screen_inputs(chosen_on);
    std::vector<Basis> bases;
    for (std::size_t input = 0; input < points.names.size(); ++input) {
        if (screening.inputs[input].dropped_because.empty())
            std::ranges::copy(bases_of(points, input), std::back_inserter(bases));
    }
    const auto model = std::make_shared<StepwiseModel>();
    model->names = points.names;
    double best = INFINITY;
    for (const bool in_logs : {true, false}) {
        const Form form{chosen_on, in_logs};
        auto terms = add_terms(form, bases);
        // The plain form can fall to zero where there is no data, so it must be clearly better.
        if (const double score = drop_terms(form, terms) + (in_logs ? 0 : 0.2 * static_cast<double>(chosen_on.size()));
            in_logs || score < best) {
            best = score;
            model->terms = std::move(terms);
            model->in_logs = in_logs;
        }
    }

    const Regression regression = Form{points.sample(25 * most_stepwise_points), model->in_logs}.fit(model->terms);
    model->coefficients = regression.coefficients;
    std::vector<std::string> names;
    for (const BasisProduct& term : model->terms) {
        Formula product;
        for (const Basis& factor : term) {
            const Formula part = factor.formula(points);
            product = {product.text + "·" + part.text, product.latex + " \\, " + part.latex};
        }
        add_term(model->written, regression.coefficients[names.size()], product);
        names.push_back(term.empty() ? "intercept" : product.text.substr(std::string_view("·").size()));
    }
    if (model->in_logs)
        model->written = {"exp(" + model->written.text + ")", "\\exp\\left(" + model->written.latex + "\\right)"};
    Table coefficients = regression.coefficient_table(names);
    coefficients.summary.emplace_back(
        "fitted", model->in_logs ? "the target's natural logarithm" : "the target, weighted by its inverse square");
    return {model,
            {{"coefficients", coefficients},
             {"anova", regression.variance_table(names)},
             {"screening", screening.table(points.names)}}};
}

}  // namespace isoscope
