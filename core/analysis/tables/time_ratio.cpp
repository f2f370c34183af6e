#include "core/analysis/tables/time_ratio.hpp"

#include <algorithm>

#include <boost/math/statistics/univariate_statistics.hpp>

#include "core/base/statistics.hpp"
#include "core/base/thinned.hpp"

namespace isoscope {
namespace {

/// The pairs grow as the square of the runs, and this many already give a narrow interval.
constexpr std::size_t most_compared_runs = 200;

/// The sum of squares of the places that one side's values have among the other's, about their mean.
double placement_squares(const std::vector<double>& values, const std::vector<double>& others, double shift) {
    std::vector<double> places;
    for (const double value : values)
        places.push_back(static_cast<double>(std::ranges::lower_bound(others, value + shift) - others.begin()));
    return boost::math::statistics::variance(places) * static_cast<double>(places.size());
}

}  // namespace

TimeRatio::TimeRatio(std::vector<double> before, std::vector<double> after) {
    using boost::math::statistics::mean;
    using boost::math::statistics::sample_variance;
    for (std::vector<double>* times : {&before, &after}) {
        *times = thinned(std::move(*times), most_compared_runs);
        for (double& time : *times) time = std::log(time);
        std::ranges::sort(*times);
    }
    for (const double earlier : before) {
        for (const double later : after) shifts_.push_back(later - earlier);
    }
    std::ranges::sort(shifts_);
    counts_ = {static_cast<double>(before.size()), static_cast<double>(after.size())};
    // Times that are all alike were rounded, and show nothing of their scatter.
    if (before.size() < 3 || after.size() < 3 || shifts_.back() - shifts_.front() < 1e-12) return;
    variances_ = {sample_variance(before), sample_variance(after)};
    mean_shift_ = mean(shifts_);
    // Mann and Whitney's variance is for two sides of one shape, and Fligner and Policello's for unequal spreads.
    const auto [m, n] = counts_;
    const double shift = std::log(value());
    rank_variance_ = std::max(m * n * (m + n + 1) / 12,
                              placement_squares(before, after, shift) + placement_squares(after, before, -shift));
}

double TimeRatio::value() const {
    return std::exp((shifts_[(shifts_.size() - 1) / 2] + shifts_[shifts_.size() / 2]) / 2);
}

double TimeRatio::bound(double probability, double usual_variance) const {
    if (std::isnan(variance())) return NAN;
    const auto [m, n] = counts_;
    const double outside =
        std::floor(m * n / 2 - std::abs(normal_quantile(probability)) * std::sqrt(rank_variance_) - 0.5);
    const auto rank = static_cast<std::size_t>(std::max(outside, 0.0));
    const double by_ranks = shifts_[probability < 0.5 ? rank : shifts_.size() - 1 - rank];
    if (outside >= 0) return std::exp(by_ranks);

    const double a = std::max(variances_[0], usual_variance) / m;
    const double b = std::max(variances_[1], usual_variance) / n;
    const double by_means =
        mean_shift_ +
        student_t((a + b) * (a + b) / (a * a / (m - 1) + b * b / (n - 1)), probability) * std::sqrt(a + b);
    return std::exp(probability < 0.5 ? std::min(by_ranks, by_means) : std::max(by_ranks, by_means));
}

}  // namespace isoscope
