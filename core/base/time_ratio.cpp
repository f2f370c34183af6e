#include "core/base/time_ratio.hpp"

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

std::optional<TimeRatio> TimeRatio::of_neighbours(const VisitTimes& before, const VisitTimes& after) {
    std::vector<double> pairs;
    for (const auto& [moment, seconds] : before.medians) {
        if (const auto later = after.medians.find(moment); later != after.medians.end())
            pairs.push_back(std::log(later->second / seconds));
    }
    if (pairs.size() < 3) return std::nullopt;
    pairs = thinned(std::move(pairs), most_compared_runs);
    TimeRatio ratio;
    for (std::size_t a = 0; a < pairs.size(); ++a) {
        for (std::size_t b = a; b < pairs.size(); ++b) ratio.shifts_.push_back((pairs[a] + pairs[b]) / 2);
    }
    std::ranges::sort(ratio.shifts_);
    if (ratio.shifts_.back() - ratio.shifts_.front() < 1e-12) return ratio;
    const auto k = static_cast<double>(pairs.size());
    ratio.is_paired_ = true;
    ratio.counts_.fill(k);
    ratio.variances_.fill(boost::math::statistics::sample_variance(pairs) / 2);
    ratio.mean_shift_ = boost::math::statistics::mean(pairs);
    ratio.rank_variance_ = k * (k + 1) * (2 * k + 1) / 24;
    return ratio;
}

double TimeRatio::value() const {
    return std::exp((shifts_[(shifts_.size() - 1) / 2] + shifts_[shifts_.size() / 2]) / 2);
}

double TimeRatio::log_bound(double probability, double usual_variance) const {
    const auto [m, n] = counts_;
    const double outside = std::floor(static_cast<double>(shifts_.size()) / 2 -
                                      std::abs(normal_quantile(probability)) * std::sqrt(rank_variance_) - 0.5);
    const auto rank = static_cast<std::size_t>(std::max(outside, 0.0));
    const double by_ranks = shifts_[probability < 0.5 ? rank : shifts_.size() - 1 - rank];
    if (outside >= 0) return by_ranks;
    const double a = std::max(variances_[0], usual_variance) / m;
    const double b = std::max(variances_[1], usual_variance) / n;
    const double freedom = is_paired_ ? m - 1 : (a + b) * (a + b) / (a * a / (m - 1) + b * b / (n - 1));
    const double by_means = mean_shift_ + student_t(freedom, probability) * std::sqrt(a + b);
    return probability < 0.5 ? std::min(by_ranks, by_means) : std::max(by_ranks, by_means);
}

double TimeRatio::bound(double probability, double usual_variance) const {
    if (std::isnan(variance())) return NAN;
    const double reach = log_bound(probability, usual_variance) - std::log(value());
    const double drift =
        may_drift ? normal_quantile(probability) * drift_in_deviations * std::sqrt(std::max(variance(), usual_variance))
                  : 0;
    return value() * std::exp(std::copysign(std::hypot(reach, drift), probability - 0.5));
}

double log_deviation(const VisitTimes& visits) {
    std::vector<double> logarithms;
    for (const auto& visit : visits.medians) logarithms.push_back(std::log(visit.second));
    return logarithms.size() < 2 ? 0 : std::sqrt(boost::math::statistics::sample_variance(logarithms));
}

}  // namespace isoscope
