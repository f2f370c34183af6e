#include "core/analysis/tables/time_ratio.hpp"

#include <numbers>

#include "core/base/statistics.hpp"

namespace isoscope {
namespace {

/// Of the logarithm of the median, which scatters up to π/2 times as much as the mean.
double median_variance(const std::vector<double>& times) {
    const auto count = static_cast<double>(times.size());
    double mean = 0;
    for (const double time : times) mean += std::log(time) / count;
    double squares = 0;
    for (const double time : times) squares += std::pow(std::log(time) - mean, 2);
    return std::numbers::pi / 2 * squares / (count - 1) / count;
}

}  // namespace

TimeRatio::TimeRatio(const std::vector<double>& before, const std::vector<double>& after)
    : value_(median(after) / median(before)) {
    if (before.size() < 3 || after.size() < 3) return;
    const double a = median_variance(before);
    const double b = median_variance(after);
    // Times that are all alike were rounded, and show nothing of their scatter.
    if (!(a + b > 1e-24)) return;
    error_ = std::sqrt(a + b);
    freedom_ = (a + b) * (a + b) /
               (a * a / static_cast<double>(before.size() - 1) + b * b / static_cast<double>(after.size() - 1));
}

double TimeRatio::bound(double probability) const {
    return value_ * std::exp(student_t(freedom_, probability) * error_);
}

}  // namespace isoscope
