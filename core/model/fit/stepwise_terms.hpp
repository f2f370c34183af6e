// The functions of one input from which stepwise regression builds its terms.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

struct Basis {
    /// A hinge is 0 up to its knot and then rises, or falls to 0 at its knot.
    enum class Shape { power, log_power, rising_hinge, falling_hinge, category };

    std::size_t input = 0;
    Shape shape = Shape::power;
    /// The power, the knot or the category.
    double value = 1;
    /// A hinge is straight in the input's logarithm.
    bool in_logs = false;

    double at(std::span<const double> values) const;
    Formula formula(const Observations& points) const;
    /// Against the criterion, so that of two that fit alike the plainer is taken.
    double cost(bool target_in_logs) const;
};

std::vector<Basis> bases_of(const Observations& points, std::size_t input);

}  // namespace isoscope
