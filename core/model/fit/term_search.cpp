#include "core/model/fit/term_search.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace isoscope {
namespace {

/// For each column, the square of the part of it that a sum lacks, and its product with the sum's residual.
struct Prospects {
    Eigen::VectorXd new_squares;
    Eigen::VectorXd products;
    double cost = 0;
};

struct Extension {
    double rank;
    std::size_t sum;
    Eigen::Index term;

    auto operator<=>(const Extension&) const = default;
};

}  // namespace

bool Projection::add(Eigen::VectorXd column) {
    const double whole = column.squaredNorm();
    Eigen::VectorXd shares = Eigen::VectorXd::Zero(basis.cols() + 1);
    // Twice, since nearly equal columns lose their digits the first time.
    for (int pass = 0; pass < 2; ++pass) {
        for (Eigen::Index k = 0; k < basis.cols(); ++k) {
            const double share = basis.col(k).dot(column);
            shares[k] += share;
            column -= share * basis.col(k);
        }
    }
    const double left = column.squaredNorm();
    if (!(left > least_new_square * whole) || !std::isfinite(whole)) return false;
    shares[basis.cols()] = std::sqrt(left);
    column /= std::sqrt(left);
    basis.conservativeResize(Eigen::NoChange, basis.cols() + 1);
    basis.rightCols<1>() = column;
    steps.push_back(column.dot(residual));
    residual -= steps.back() * column;
    triangle.push_back(std::move(shares));
    return true;
}

std::vector<double> Projection::coefficients() const {
    std::vector<double> result = steps;
    for (auto k = std::ssize(result); k-- > 0;) {
        result[k] /= triangle[k][k];
        for (Eigen::Index before = 0; before < k; ++before) result[before] -= result[k] * triangle[k][before];
    }
    return result;
}

void TermSearch::run(const Eigen::MatrixXd& columns, const Eigen::VectorXd& target, std::span<const double> costs,
                     const std::function<bool(std::span<const TermSum>)>& take) const {
    Eigen::MatrixXd units = columns;
    for (auto column : units.colwise()) column.normalize();
    std::vector<TermSum> sums{{{}, Projection(target)}};
    std::vector<Prospects> prospects{{units.colwise().squaredNorm(), units.transpose() * target}};
    for (std::size_t length = 1; length <= most_terms && std::cmp_less(length, target.size()); ++length) {
        // The score's order, without a logarithm for each extension.
        const double freedom = static_cast<double>(target.size()) - static_cast<double>(length);
        std::vector<double> handicaps;
        for (const double cost : costs) handicaps.push_back(std::exp(cost / freedom));
        std::vector<Extension> extensions;
        for (std::size_t s = 0; s < sums.size(); ++s) {
            const auto& [new_squares, products, cost] = prospects[s];
            const double squares = sums[s].projection.residual.squaredNorm();
            const double handicap = std::exp(cost / freedom);
            for (Eigen::Index t = 0; t < units.cols(); ++t) {
                if (!(new_squares[t] > least_new_square) || (wants_positive_factors && products[t] <= 0)) continue;
                const double left = std::max(0.0, squares - products[t] * products[t] / new_squares[t]);
                extensions.push_back({(left + exact_variance * freedom) * handicap * handicaps[t], s, t});
            }
        }
        // A sum is reached from each of its terms, and many turn out to have a negative factor.
        const std::size_t tried = std::min(extensions.size(), width * length * (wants_positive_factors ? 4 : 1));
        const auto end = extensions.begin() + static_cast<std::ptrdiff_t>(tried);
        std::nth_element(extensions.begin(), end, extensions.end());
        std::sort(extensions.begin(), end);

        std::vector<TermSum> longer;
        std::vector<Prospects> further;
        std::set<std::vector<Eigen::Index>> seen;
        for (auto step = extensions.begin(); step != end && longer.size() < width; ++step) {
            auto sorted = sums[step->sum].terms;
            sorted.push_back(step->term);
            std::ranges::sort(sorted);
            if (!seen.insert(sorted).second) continue;
            TermSum sum = sums[step->sum];
            if (!sum.projection.add(columns.col(step->term))) continue;
            if (wants_positive_factors && std::ranges::min(sum.projection.coefficients()) <= 0) continue;
            sum.terms.push_back(step->term);
            if (length < most_terms) {
                const Prospects& before = prospects[step->sum];
                const Eigen::VectorXd shares = units.transpose() * sum.projection.basis.rightCols<1>();
                further.push_back({before.new_squares - shares.cwiseAbs2(),
                                   before.products - sum.projection.steps.back() * shares,
                                   before.cost + costs[step->term]});
            }
            longer.push_back(std::move(sum));
        }
        if (longer.empty() || !take(longer)) return;
        sums = std::move(longer);
        prospects = std::move(further);
    }
}

}  // namespace isoscope
