// The sizes and counts of processors at which a timing model's draws are stored. Between them a draw is linear.
#pragma once

#include <span>
#include <vector>

#include <Eigen/Core>

#include "core/model/timing/timing.hpp"

namespace isoscope {

/// Rising places along one axis.
struct Knots {
    std::vector<double> places;

    struct Between {
        Eigen::Index before;
        Eigen::Index after;
        /// The weight of `after`. Past either end it is that of the nearest knot.
        double part;
    };
    Between around(double place) const;
    /// The index of a place that is a knot.
    Eigen::Index at(double place) const;
    Eigen::Index count() const { return std::ssize(places); }
};

/// Every timed size and count is a knot. All places are logarithms to base 2.
struct Lattice {
    /// There is at least one timing.
    explicit Lattice(std::span<const Timing> timings);

    Knots timed_sizes;
    Knots sizes;
    Knots counts;
    /// Of the work for each processor.
    Knots shares;
    /// The doublings of the work for each doubling of the size, over the data's range.
    double work_slope = 1;
    /// A first guess of the natural logarithm of W at each timed size.
    Eigen::VectorXd log_work;

    /// The weight of each timed size in log W at some log₂ n. W is joined between the timed sizes, and continued with
    /// the slope at each end.
    Eigen::VectorXd work_weights(double log_size) const;
    /// The covariance of a discrepancy of unit size along the sizes.
    Eigen::MatrixXd along_sizes() const;
    /// The same along `shares`, for the effect of a processor's own caches.
    Eigen::MatrixXd along_shares() const;
    /// The weight of each of `shares` at each knot of the lattice, with the sizes of one count together.
    Eigen::MatrixXd share_weights() const;
};

/// Answers are judged up to this many doublings of the work beyond the timed sizes. Nothing is known further out.
inline constexpr int reach_in_doublings = 12;

}  // namespace isoscope
