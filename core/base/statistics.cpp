#include "core/base/statistics.hpp"

#include <algorithm>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace isoscope {

Summary summarise(std::vector<double> values) {
    const std::size_t count = values.size();
    if (count == 0) return {};
    std::ranges::sort(values);
    // Boost rounds a lower quantile down, to the largest k with P(X ≤ k) ≤ 2.5%: the index of the lower bound.
    const auto tail =
        count < 9 ? 0 : static_cast<std::size_t>(quantile(boost::math::binomial(static_cast<double>(count)), 0.025));
    return {static_cast<std::int64_t>(count), (values[(count - 1) / 2] + values[count / 2]) / 2, values[tail],
            values[count - 1 - tail]};
}

double median(std::vector<double> values) {
    return summarise(std::move(values)).median;
}

double student_t_95(double degrees_of_freedom) {
    return quantile(boost::math::students_t(degrees_of_freedom), 0.975);
}

}  // namespace isoscope
