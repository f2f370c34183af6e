// Polynomial regression that minimises relative error, by QR on scaled inputs. The degree is the lowest whose
// leave-one-out error is within a tenth of the best.
#pragma once

#include <memory>

#include "core/model/time_model.hpp"

namespace isoscope {

/// Rows with the same inputs are repeats, and their median is fitted: otherwise leaving one out would test nothing.
struct Observations {
    std::vector<std::string> names;
    std::vector<std::vector<double>> inputs;
    /// All positive.
    std::vector<double> targets;
};

struct PolynomialOptions {
    /// The power that the work is known to grow with.
    int least_degree = 0;
    /// Fits the target's logarithm to the inputs' logarithms.
    bool logarithmic = false;
};

struct Fit {
    std::shared_ptr<const TimeModel> model;
    std::string method;
    int degree = 0;
    std::size_t points = 0;
    /// The mean relative error at points that were left out, one at a time; NaN if there are too few.
    double cv_error = NAN;
};

/// Throws InputError if there are too few distinct points.
Fit fit_polynomial(const Observations& data, PolynomialOptions options = {});

/// The plain or the logarithmic polynomial, whichever has the lower cross-validated error.
Fit fit_best_polynomial(const Observations& data);

}  // namespace isoscope
