#include "core/model/estimate.hpp"

#include <algorithm>
#include <numbers>
#include <random>

#include "core/base/statistics.hpp"
#include "core/base/time_ratio.hpp"

namespace isoscope {
namespace {

constexpr std::size_t middle_draw = draw_count / 2;
constexpr std::size_t tail_draws = draw_count / 40;
/// Sources with higher numbers share the orders of these.
constexpr std::size_t score_orders = 61;
/// The order for a new study's scatter, which no model's own source takes.
constexpr std::size_t scatter_order = score_orders;

const std::vector<Draws>& all_scores() {
    static const std::vector<Draws> orders = [] {
        Draws lower_half;
        for (std::size_t k = 0; k < middle_draw; ++k)
            lower_half.push_back(normal_quantile(std::max(static_cast<double>(k), 0.25) / (draw_count - 1)));
        std::vector<Draws> all(score_orders + 1, Draws(draw_count));
        std::mt19937_64 random(1);
        for (Draws& scores : all) {
            for (std::size_t k = middle_draw; k > 1; --k) std::swap(lower_half[k - 1], lower_half[random() % k]);
            for (std::size_t k = 0; k < middle_draw; ++k) {
                scores[k] = random() % 2 == 0 ? lower_half[k] : -lower_half[k];
                scores[draw_count - 1 - k] = -scores[k];
            }
        }
        return all;
    }();
    return orders;
}

double ranked(Draws& values, std::size_t rank) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
}

Estimate measured_ratio(const Estimate& top, const Estimate& bottom) {
    double drift = 0;
    if (top.visits && bottom.visits) {
        const VisitTimes& after = *top.visits;
        const VisitTimes& before = *bottom.visits;
        if (const auto pairs = TimeRatio::of_neighbours(before, after)) {
            // As with a time, the interval is of what another study would find, which is as uncertain as ours.
            const auto end = [&](double probability) {
                const double bound = pairs->bound(probability);
                return pairs->value() * (std::isnan(bound) ? 1 : std::pow(bound / pairs->value(), std::numbers::sqrt2));
            };
            return {pairs->value(), end(0.025) * after.below / before.above, end(0.975) * after.above / before.below};
        }
        drift = normal_quantile(0.975) * drift_in_deviations * std::hypot(log_deviation(before), log_deviation(after)) /
                std::numbers::sqrt2;
    }
    const auto reach = [&](double top_end, double bottom_end) {
        return std::exp(
            std::hypot(std::hypot(std::log(top_end / top.value), std::log(bottom_end / bottom.value)), drift));
    };
    const double value = top.value / bottom.value;
    return {value, value / reach(top.low, bottom.high), value * reach(top.high, bottom.low)};
}

}  // namespace

const Draws& normal_scores(std::size_t source) {
    return all_scores()[source % score_orders];
}

Estimate Estimate::of(Draws draws, double scatter) {
    if (draws.size() == 1) return {draws.front()};
    Draws found = draws;
    const double value = ranked(found, middle_draw);
    for (std::size_t k = 0; k < draw_count && scatter > 0; ++k)
        found[k] = draws[k] * std::exp(scatter * all_scores()[scatter_order][k]);
    return {.value = value,
            .low = std::min(value, ranked(found, tail_draws)),
            .high = std::max(value, ranked(found, draw_count - 1 - tail_draws)),
            .draws = std::move(draws),
            .scatter = scatter};
}

Estimate Estimate::between(double value, double low, double high, std::size_t source) {
    Estimate result{value, low, high};
    if (!(low > 0 && low <= high)) return result;
    static const double score_at_end = normal_quantile(0.975);
    const double below = std::log(value / low) / score_at_end;
    const double above = std::log(high / value) / score_at_end;
    result.draws = normal_scores(source);
    for (double& score : result.draws) score = value * std::exp(score * (score < 0 ? below : above));
    return result;
}

Estimate Estimate::flagged_like(const Estimate& other) && {
    std::tie(origin, extrapolated, note, is_best_case) =
        std::tie(other.origin, other.extrapolated, other.note, other.is_best_case);
    return std::move(*this);
}

Estimate transformed(Estimate estimate, const std::function<double(double)>& function) {
    for (double* value : {&estimate.value, &estimate.low, &estimate.high}) *value = function(*value);
    for (double& value : estimate.draws) value = function(value);
    estimate.visits.reset();
    if (estimate.low > estimate.high) std::swap(estimate.low, estimate.high);
    return estimate;
}

Estimate ratio_of(const Estimate& numerator, const Estimate& denominator) {
    const Estimate& top = numerator;
    const Estimate& bottom = denominator;
    Estimate ratio{top.value / bottom.value};
    if (ratio.exists() && !(top.draws.empty() && bottom.draws.empty())) {
        Draws draws(draw_count);
        for (std::size_t k = 0; k < draw_count; ++k) draws[k] = top.draw(k) / bottom.draw(k);
        ratio = Estimate::of(std::move(draws), std::hypot(top.scatter, bottom.scatter));
    } else {
        ratio = measured_ratio(top, bottom);
    }
    ratio.origin = top.origin == Origin::predicted ? top.origin : bottom.origin;
    ratio.extrapolated = top.extrapolated || bottom.extrapolated;
    ratio.note = bottom.exists() && !top.exists() ? top.note : bottom.note;
    ratio.is_best_case = bottom.is_best_case;
    return ratio;
}

}  // namespace isoscope
