// Finds the short sums of columns that come nearest to a target, by a beam search. Both the laws of `fit` and the
// overhead of `scale` are found this way.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include <Eigen/Core>

namespace isoscope {

/// A variance of relative errors below this is the rounding of a file's digits.
inline constexpr double exact_variance = 1e-13;
/// A unit column is nothing new if its square is below this, once the columns before it are taken out.
inline constexpr double least_new_square = 1e-11;

/// Least squares by Gram and Schmidt, one column at a time.
struct Projection {
    explicit Projection(Eigen::VectorXd target) : basis(target.size(), 0), residual(std::move(target)) {}

    /// Returns false, and changes nothing, if the column is nothing new.
    bool add(Eigen::VectorXd column);
    std::vector<double> coefficients() const;

    Eigen::MatrixXd basis;
    Eigen::VectorXd residual;
    std::vector<Eigen::VectorXd> triangle;
    std::vector<double> steps;
};

struct TermSum {
    /// Indices of columns, in the order of the projection's coefficients.
    std::vector<Eigen::Index> terms;
    Projection projection;
};

struct TermSearch {
    /// So many sums of each length are kept, and extended by one more term.
    std::size_t width;
    std::size_t most_terms;
    bool wants_positive_factors = false;

    /// Hands over the best sums of one term, then of two, and so on, until `take` returns false. With N rows, k terms
    /// and the sum of squares R, the best sums have the least (N − k)·log R plus their terms' `costs`.
    void run(const Eigen::MatrixXd& columns, const Eigen::VectorXd& target, std::span<const double> costs,
             const std::function<bool(std::span<const TermSum>)>& take) const;
};

}  // namespace isoscope
