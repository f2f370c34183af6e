#include "core/model/fit/discrepancy.hpp"

#include <Eigen/Cholesky>

namespace isoscope {
namespace {

/// The fit's time grows with the cube of the points.
constexpr std::size_t most_followed_points = 400;
/// An input that is not always positive has no doublings, and is taken to span this many.
constexpr double plain_range = 4;
/// The walk is an exponential kernel of this length, far more doublings than any data spans.
constexpr double walk_memory = 100;

/// The noise of a point, over the walk's step in one doubling. Along a single input, a law's pieces take up so much of
/// the walk that the rest would pass for noise, so there the likelihood is not asked.
std::vector<double> noise_ratios(std::size_t inputs) {
    return inputs == 1 ? std::vector{0.1} : std::vector{0.3, 3.0, 30.0};
}

}  // namespace

Discrepancy::Discrepancy(const Observations& points, const std::function<double(const std::vector<double>&)>& law)
    : space_(points, {}), ranges_(std::ssize(points.names)) {
    std::size_t varied = 0;
    for (Eigen::Index input = 0; input < ranges_.size(); ++input) {
        const auto levels = points.levels(input);
        ranges_[input] = levels.front() > 0 ? std::log2(levels.back() / levels.front()) : plain_range;
        varied += levels.size() > 1 ? 1 : 0;
    }
    const Observations sample = points.sample(most_followed_points);
    const auto count = std::ssize(sample.targets);
    places_.resize(ranges_.size(), count);
    Eigen::VectorXd residuals(count);
    for (Eigen::Index row = 0; row < count; ++row) {
        places_.col(row) = place_of(sample.inputs[row]);
        const double ratio = sample.targets[row] / law(sample.inputs[row]);
        residuals[row] = ratio > 0 ? std::log(ratio) : 0;
    }
    Eigen::MatrixXd walk(count, count);
    for (Eigen::Index row = 0; row < count; ++row) walk.col(row) = covariances(places_.col(row));

    double best = INFINITY;
    for (const double ratio : noise_ratios(varied)) {
        const Eigen::LLT<Eigen::MatrixXd> root(walk + ratio * ratio * Eigen::MatrixXd::Identity(count, count));
        const Eigen::VectorXd weights = root.solve(residuals);
        // −log of the likelihood, at the scale that suits it best.
        const double misfit =
            std::log(residuals.dot(weights)) * count / 2 + root.matrixLLT().diagonal().array().log().sum();
        if (misfit < best || weights_.size() == 0) std::tie(best, weights_) = std::tie(misfit, weights);
    }
}

Eigen::VectorXd Discrepancy::place_of(std::span<const double> values) const {
    return Eigen::VectorXd::NullaryExpr(ranges_.size(), [&](Eigen::Index input) {
        return ranges_[input] * std::clamp(space_.position(input, values[input]), 0.0, 1.0);
    });
}

Eigen::VectorXd Discrepancy::covariances(const Eigen::VectorXd& place) const {
    return ((places_.colwise() - place).colwise().norm().array() / -walk_memory).exp() * walk_memory / 2;
}

double Discrepancy::factor(std::span<const double> values) const {
    return std::exp(covariances(place_of(values)).dot(weights_));
}

}  // namespace isoscope
