#include "core/model/fit/constant_search.hpp"

#include <algorithm>

#include <Eigen/Cholesky>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace isoscope {
namespace {

using Residuals = std::function<Eigen::VectorXd(const Eigen::VectorXd&)>;

/// By central differences. A step grows until it shows, since a constant's size says nothing when it is near zero.
Eigen::MatrixXd jacobian(const Residuals& residuals, const Eigen::VectorXd& values, Eigen::Index rows) {
    Eigen::MatrixXd result(rows, values.size());
    for (Eigen::Index k = 0; k < values.size(); ++k) {
        double step = std::max(1e-6 * std::abs(values[k]), 1e-60);
        for (int tries = 0; tries < 50; ++tries, step *= 100) {
            const Eigen::VectorXd change = Eigen::VectorXd::Unit(values.size(), k) * step;
            const Eigen::VectorXd difference = residuals(values + change) - residuals(values - change);
            result.col(k) = difference / (2 * step);
            if (!(difference.cwiseAbs().maxCoeff() < 1e-7)) break;
        }
    }
    return result;
}

/// The least squares solution, with a ridge on columns of unit length.
Eigen::VectorXd damped_solution(const Eigen::MatrixXd& columns, const Eigen::VectorXd& target, double damping) {
    const Eigen::VectorXd scales = (columns.colwise().norm().array() + 1e-150).inverse();
    const Eigen::MatrixXd scaled = columns * scales.asDiagonal();
    Eigen::MatrixXd squares = scaled.transpose() * scaled;
    squares.diagonal().array() += damping;
    return scales.cwiseProduct(squares.llt().solve(scaled.transpose() * target));
}

/// Levenberg and Marquardt's method, from Eigen.
Eigen::VectorXd descend(const Residuals& residuals, Eigen::VectorXd start) {
    struct Problem : Eigen::DenseFunctor<double> {
        const Residuals& residuals;

        int operator()(const Eigen::VectorXd& at, Eigen::VectorXd& errors) const {
            errors = residuals(at);
            return 0;
        }
        int df(const Eigen::VectorXd& at, Eigen::MatrixXd& slopes) const {
            slopes = jacobian(residuals, at, values());
            return 0;
        }
    };
    if (start.size() == 0) return start;
    Problem problem{{static_cast<int>(start.size()), static_cast<int>(residuals(start).size())}, residuals};
    Eigen::LevenbergMarquardt<Problem>(problem).minimize(start);
    return start;
}

}  // namespace

ConstantSearch::ConstantSearch(const Expression& formula, const Observations& points, const Constants& fixed)
    : formula_(formula), points_(points), rows_(points.size()) {
    for (const std::string& name : formula.names()) {
        const auto input = std::ranges::find(points.names, name);
        const bool is_input = input != points.names.end();
        if (!is_input && !fixed.contains(name)) {
            unknowns_.push_back(name);
            places_.push_back(rows_.front().size());
        }
        const double value = fixed.contains(name) ? fixed.at(name) : NAN;
        for (std::size_t row = 0; row < points.size(); ++row)
            rows_[row].push_back(is_input ? points.inputs[row][input - points.names.begin()] : value);
    }
    for (Eigen::Index k = 0; k < std::ssize(unknowns_); ++k) {
        linear_.push_back(k);
        is_divisor_.push_back(false);
        if (is_linear_in(linear_)) continue;
        is_divisor_.back() = true;
        if (is_linear_in(linear_)) continue;
        linear_.pop_back();
        curved_.push_back(k);
    }
}

bool ConstantSearch::is_linear_in(const std::vector<Eigen::Index>& chosen) const {
    // Term by term, or a large one would hide a small one's curve.
    for (const Expression& term : formula_.terms()) {
        for (const std::size_t row : {std::size_t{0}, rows_.size() / 2, rows_.size() - 1}) {
            Constants values;
            for (std::size_t k = 0; k < rows_[row].size(); ++k)
                values[formula_.names()[k]] = std::isnan(rows_[row][k]) ? 1.1 : rows_[row][k];
            const auto at = [&](double step) {
                for (const Eigen::Index k : chosen)
                    values[unknowns_[k]] = std::pow(step * std::sqrt(k + 2.0), is_divisor_[k] ? -1 : 1);
                return term.at(values);
            };
            for (const double step : {1e-9, 1.0, 1e9}) {
                const double bend = std::abs(at(0) - 2 * at(step) + at(2 * step));
                if (!std::isfinite(bend) || bend > 1e-11 * (std::abs(at(0)) + std::abs(at(step)))) return false;
            }
        }
    }
    return true;
}

ConstantSearch::Vector ConstantSearch::ratios(const Vector& values) const {
    Vector result(std::ssize(rows_));
    std::vector<double> all;
    for (Eigen::Index row = 0; row < result.size(); ++row) {
        all = rows_[row];
        for (Eigen::Index k = 0; k < values.size(); ++k) all[places_[k]] = values[k];
        result[row] = formula_.at(all) / points_.targets[row];
    }
    return result;
}

ConstantSearch::Vector ConstantSearch::errors(const Vector& values) const {
    // Below a tenth the logarithm goes on as a line, so that a negative time still shows the way back.
    return ratios(values).unaryExpr([](double ratio) {
        return !std::isfinite(ratio) ? 1e3 : ratio > 0.1 ? std::log(ratio) : std::log(0.1) + 10 * ratio - 1;
    });
}

Eigen::MatrixXd ConstantSearch::slopes(const Vector& values) const {
    return jacobian([this](const Vector& at) { return errors(at); }, values, std::ssize(rows_));
}

ConstantSearch::Vector ConstantSearch::with_best_factors(Vector values) const {
    if (linear_.empty()) return values;
    const auto with = [&](const Vector& factors) {
        for (Eigen::Index k = 0; k < factors.size(); ++k)
            values[linear_[k]] = is_divisor_[linear_[k]] ? 1 / factors[k] : factors[k];
        return values;
    };
    const auto count = std::ssize(linear_);
    const Vector rest = ratios(with(Vector::Zero(count)));
    Eigen::MatrixXd columns(rest.size(), count);
    for (Eigen::Index k = 0; k < count; ++k) columns.col(k) = ratios(with(Vector::Unit(count, k))) - rest;
    return with(damped_solution(columns, 1 - rest.array(), 1e-13));
}

ConstantSearch::Vector ConstantSearch::best() const {
    const auto whole = [&](const Vector& curved) {
        Vector values = Vector::Zero(std::ssize(unknowns_));
        values(curved_) = curved;
        return with_best_factors(values);
    };
    const Residuals of_curved = [&](const Vector& curved) { return errors(whole(curved)); };
    std::vector<double> guesses{0.5, 1.5, 2, 2.5, 3, -0.5, -1};
    for (int power = -15; power <= 15; ++power) guesses.push_back(std::pow(10, power));
    Vector curved = Vector::Ones(std::ssize(curved_));
    double least = of_curved(curved).squaredNorm();
    for (int pass = 0; pass < 4; ++pass) {
        for (Eigen::Index k = 0; k < curved.size(); ++k) {
            for (const double guess : guesses) {
                Vector tried = curved;
                tried[k] = guess;
                if (const double squares = of_curved(tried).squaredNorm(); squares < least * (1 - 1e-6))
                    std::tie(least, curved) = std::pair(squares, tried);
            }
        }
    }
    return descend([this](const Vector& values) { return errors(values); }, whole(descend(of_curved, curved)));
}

}  // namespace isoscope
