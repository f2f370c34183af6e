// Arithmetic on positive quantities that grow with a size.
#pragma once

#include <cmath>
#include <functional>

#include "core/base/bisection.hpp"

namespace isoscope {

/// On the power law through (x0, y0) and (x1, y1).
inline double log_log_between(double x0, double y0, double x1, double y1, double x) {
    return y0 * std::pow(y1 / y0, std::log(x / x0) / std::log(x1 / x0));
}

/// The size from 1 to 2^200 at which a rising function reaches `wanted`. One that is whole but for rounding is whole.
inline double size_with_work(const std::function<double(double)>& work, double wanted) {
    const auto is_enough = [&](double power) { return !(work(std::exp2(power)) < wanted); };
    const double size = std::exp2(bisect(is_enough, {0, 200}, 1e-13).holds);
    return std::abs(size - std::round(size)) < 1e-11 * size ? std::round(size) : size;
}

}  // namespace isoscope
