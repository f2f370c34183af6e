// Draws whole surfaces that could have given a series of timings, by Gibbs sampling. The model is
//
//     ln(p·T) = ln W(n) + ln(1 + T_o/W) + d(n, p) + noise
//
// T_o is a law of up to three terms. The discrepancy d, the curve ln W and the noise are Gaussian, and a few points may
// be wild. Each round picks a law by its marginal likelihood, then the sizes of d and of the noise, then the wild
// points.
#pragma once

#include "core/model/estimate.hpp"
#include "core/model/timing/lattice.hpp"

namespace isoscope {

/// Each matrix has a row for each draw.
struct SampledSurfaces {
    /// A column for each of `overhead_terms()`, mostly zeros.
    Eigen::MatrixXd factors;
    /// The ln W that the terms are functions of, at each timed size.
    Eigen::VectorXd usual_log_work;
    /// A column for each timed size.
    Eigen::MatrixXd log_work;
    /// The standard deviation by which the slope of ln W changes over one doubling of the work.
    Eigen::VectorXd work_bend;
    /// A column for each knot of the lattice, with the sizes of one count together.
    Eigen::MatrixXd discrepancy;
    /// The largest discrepancy at any timing.
    Eigen::VectorXd strays;
    /// The standard deviation of a new study's ln T, on the fewest processors and on others.
    double baseline_scatter = 0;
    double scatter = 0;
    /// For each timing, the share of the draws in which it is wild.
    std::vector<double> wildness;
};

/// The same timings always give the same draws.
SampledSurfaces sample_surfaces(std::span<const Timing> timings, const Lattice& lattice);

}  // namespace isoscope
