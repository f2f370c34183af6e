// The constants of a typed formula that fit some times best: least squares on the logarithm of the time. Constants that
// only scale a term are solved for directly, and the others are tried at every order of magnitude, so no guess is
// needed.
#pragma once

#include <Eigen/Core>

#include "core/model/fit/observations.hpp"
#include "core/model/formula/expression.hpp"

namespace isoscope {

class ConstantSearch {
public:
    using Vector = Eigen::VectorXd;

    /// The formula's names that are neither inputs nor `fixed` are unknown. The formula and the points must outlive
    /// this.
    ConstantSearch(const Expression& formula, const Observations& points, const Constants& fixed);

    const Names& unknowns() const { return unknowns_; }
    /// A value for each unknown.
    Vector best() const;
    /// The formula's value over the time, at each point.
    Vector ratios(const Vector& values) const;
    /// The slope of each ratio's logarithm along each unknown.
    Eigen::MatrixXd slopes(const Vector& values) const;

private:
    Vector errors(const Vector& values) const;
    bool is_linear_in(const std::vector<Eigen::Index>& chosen) const;
    Vector with_best_factors(Vector values) const;

    const Expression& formula_;
    const Observations& points_;
    Names unknowns_;
    /// Each unknown's place among the formula's names, and the values of those names at each point.
    std::vector<std::size_t> places_;
    std::vector<std::vector<double>> rows_;
    /// The unknowns that the formula is linear in, all together, and the others.
    std::vector<Eigen::Index> linear_;
    std::vector<Eigen::Index> curved_;
    /// For each unknown, whether the formula is linear in its inverse, as it is for a speed.
    std::vector<bool> is_divisor_;
};

}  // namespace isoscope
