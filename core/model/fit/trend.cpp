#include "core/model/fit/trend.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "core/base/statistics.hpp"

namespace isoscope {
namespace {

using Stretch = std::span<const Trend::Point>;
using LogCurve = std::function<double(double)>;

Stretch last_of(Stretch series, std::size_t count) {
    return series.last(std::min(count, series.size()));
}

double slope_of(Stretch series) {
    double mean = 0;
    for (const auto& point : series) mean += point.x / static_cast<double>(series.size());
    double products = 0;
    double squares = 0;
    for (const auto [x, y] : series) {
        products += (x - mean) * (y - series.back().y);
        squares += (x - mean) * (x - mean);
    }
    return products / squares;
}

/// A ruler laid on a log-log plot.
LogCurve ruler(Stretch series) {
    return [last = series.back(), slope = slope_of(series)](double x) { return last.y + slope * (x - last.x); };
}

/// a + b·xᵖᵒʷᵉʳ, or a + b·xᵖᵒʷᵉʳ·log x, moved to pass through the last point.
LogCurve constant_plus(Stretch series, double power, bool has_log) {
    const auto last = series.back();
    const auto growth = [=](double x) {
        return std::exp(power * (x - last.x)) * (has_log ? std::log1p(std::exp(x)) / std::log1p(std::exp(last.x)) : 1);
    };
    std::map<double, double> times;
    for (const auto [x, y] : series) times[growth(x)] = std::exp(y - last.y);
    const auto line = straight_line(times);
    return [=](double x) {
        return last.y + std::log((line.first + line.second * growth(x)) / (line.first + line.second));
    };
}

struct Candidate {
    std::function<LogCurve(Stretch)> continue_from;
    double prior;
};

/// Time that falls tends to a serial part. Time that grows tends to a whole power of the size, and caches add to that
/// about as a logarithm does.
std::vector<Candidate> rules_for(double slope) {
    std::vector<Candidate> rules;
    for (const std::size_t count : {2, 3, 4}) rules.push_back({[=](Stretch s) { return ruler(last_of(s, count)); }, 1});
    const auto add = [&](double power, bool has_log, double prior) {
        for (const std::size_t count : {3, 4, 6})
            rules.push_back({[=](Stretch s) { return constant_plus(last_of(s, count), power, has_log); }, prior});
    };
    const double power = std::clamp(std::round(slope - 0.15), 1.0, 6.0);
    if (slope < 0) {
        add(-1, false, 0.3);
    } else {
        add(power, false, power == 1 ? 3 : 20);
        add(power, true, power == 1 ? 20 : 3);
    }
    return rules;
}

/// The mean squared error for each doubling, when the series is cut before each of its last three points.
double backtest(const Candidate& rule, Stretch series) {
    double sum = 0;
    double count = 0;
    for (std::size_t seen = series.size() - 1; seen >= 2 && seen + 3 >= series.size(); --seen) {
        const LogCurve curve = rule.continue_from(series.first(seen));
        for (const auto [x, y] : series.subspan(seen)) {
            sum += std::pow(curve(x) - y, 2) * std::numbers::ln2 / (x - series[seen - 1].x);
            ++count;
        }
    }
    return sum / count;
}

}  // namespace

Trend::Trend(const Series& series) : last_x_(series.back().x) {
    // Errors below this are all as good as none.
    constexpr double noise = 0.03 * 0.03;
    const double slope = slope_of(last_of(series, 6));
    rises_ = slope >= 0;
    double total = 0;
    for (const Candidate& rule : rules_for(slope)) {
        const double error = backtest(rule, series);
        const double weight = rule.prior * std::pow(error + noise, -1.25);
        if (!(weight > 0)) continue;
        weighted_.emplace_back(rule.continue_from(series), weight);
        variance_ += weight * error;
        total += weight;
    }
    variance_ /= total;
    for (auto& [rule, weight] : weighted_) weight /= total;
}

Estimate Trend::at(double input) const {
    const double x = std::log(input);
    double y = 0;
    for (const auto& [rule, weight] : weighted_) y += weight * rule(x);
    // A machine may change beyond the data, however smooth it was within, and then it mostly gets slower. Only a series
    // with next to no noise, which no machine gives, is spared that.
    const double surprise = std::min(std::pow(rises_ ? 0.15 : 0.33, 2), 100 * variance_);
    const double sigma = std::sqrt((0.35 * variance_ + surprise) * (x - last_x_) / std::numbers::ln2);
    return {std::exp(y), std::exp(y - 1.4 * sigma), std::exp(y + 2.6 * sigma), Origin::predicted, true};
}

}  // namespace isoscope
