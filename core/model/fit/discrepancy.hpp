// The factor r by which real times lie off a fitted law: a Gaussian process that is a random walk in the logarithm of
// each input. Within the data the corrected law follows the measurements, and beyond it r stays as it was at the edge.
#pragma once

#include <Eigen/Core>

#include "core/model/fit/input_space.hpp"

namespace isoscope {

class Discrepancy {
public:
    /// The points are distinct.
    Discrepancy(const Observations& points, const std::function<double(const std::vector<double>&)>& law);

    double factor(std::span<const double> values) const;

private:
    Eigen::VectorXd place_of(std::span<const double> values) const;
    Eigen::VectorXd covariances(const Eigen::VectorXd& place) const;

    InputSpace space_;
    /// Each input's range, in doublings.
    Eigen::VectorXd ranges_;
    /// A column for each point.
    Eigen::MatrixXd places_;
    Eigen::VectorXd weights_;
};

}  // namespace isoscope
