#include "core/base/statistics.hpp"

#include <algorithm>
#include <numbers>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace isoscope {

Summary summarise(std::vector<double> values) {
    const std::size_t count = values.size();
    if (count == 0) return {};
    std::ranges::sort(values);
    const double middle = (values[(count - 1) / 2] + values[count / 2]) / 2;
    if (count < 6) return {static_cast<std::int64_t>(count), middle};
    // Boost rounds a lower quantile down, to the largest k with P(X ≤ k) ≤ 2.5%: the index of the lower bound.
    // It is slow, and an import asks for the same few counts many times.
    thread_local std::map<std::size_t, std::size_t> tails;
    const auto [known, is_new] = tails.try_emplace(count);
    if (is_new && count >= 9)
        known->second = static_cast<std::size_t>(quantile(boost::math::binomial(static_cast<double>(count)), 0.025));
    const std::size_t tail = known->second;
    return {static_cast<std::int64_t>(count), middle, values[tail], values[count - 1 - tail]};
}

Summary summarise_visits(const std::vector<double>& medians) {
    Summary summary{.count = std::ssize(medians), .median = median(medians), .visits = std::ssize(medians)};
    if (medians.size() < 3) return summary;
    const auto visits = static_cast<double>(medians.size());
    double mean = 0;
    for (const double value : medians) mean += std::log(value) / visits;
    double variance = 0;
    for (const double value : medians) variance += std::pow(std::log(value) - mean, 2) / (visits - 1);
    // Both studies are uncertain: our mean has the variance σ²/k, and the other's median about π/2 times that.
    const double reach = student_t_95(visits - 1) * std::sqrt(variance * (1 + std::numbers::pi / 2) / visits);
    summary.low = std::min(std::exp(mean - reach), summary.median);
    summary.high = std::max(std::exp(mean + reach), summary.median);
    return summary;
}

double median(std::vector<double> values) {
    return summarise(std::move(values)).median;
}

std::pair<double, double> straight_line(const std::map<double, double>& times) {
    double uu = 0, uv = 0, vv = 0, u_sum = 0, v_sum = 0;
    for (const auto& [size, time] : times) {
        const double u = 1 / time;
        const double v = size / time;
        uu += u * u;
        uv += u * v;
        vv += v * v;
        u_sum += u;
        v_sum += v;
    }
    const double determinant = uu * vv - uv * uv;
    const double start = (u_sum * vv - v_sum * uv) / determinant;
    const double word = (v_sum * uu - u_sum * uv) / determinant;
    return start < 0 ? std::pair(0.0, v_sum / vv) : word < 0 ? std::pair(u_sum / uu, 0.0) : std::pair(start, word);
}

double student_t(double degrees_of_freedom, double probability) {
    return quantile(boost::math::students_t(degrees_of_freedom), probability);
}

double student_t_95(double degrees_of_freedom) {
    return student_t(degrees_of_freedom, 0.975);
}

double f_test(double ratio, double numerator_freedom, double denominator_freedom) {
    if (!(ratio >= 0 && numerator_freedom > 0 && denominator_freedom > 0)) return NAN;
    return std::isinf(ratio) ? 0
                             : cdf(complement(boost::math::fisher_f(numerator_freedom, denominator_freedom), ratio));
}

double normal_quantile(double probability) {
    return quantile(boost::math::normal(), probability);
}

}  // namespace isoscope
