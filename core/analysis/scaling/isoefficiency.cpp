#include "core/analysis/scaling/isoefficiency.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "core/base/bisection.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

constexpr double furthest_reach = 16;

double logit(double efficiency) {
    return std::log(efficiency / (1 - efficiency));
}

/// The first index from which the target holds to the end.
std::size_t holds_from(std::span<const double> efficiencies, double target) {
    std::size_t index = efficiencies.size();
    while (index > 0 && efficiencies[index - 1] >= target) --index;
    return index;
}

Estimate already_held(double smallest) {
    return {.value = smallest,
            .extrapolated = true,
            .note = fmt::format("at most {}: it holds at every size that is known", format_size(smallest)),
            .is_bound = true};
}

Estimate out_of_reach(std::span<const double> sizes, std::span<const double> efficiencies, double target) {
    const auto best = std::ranges::max_element(efficiencies);
    if (*best < target) {
        return Estimate::none(
            fmt::format("not reached up to size {}: the best is {:.3g}", format_size(sizes.back()), *best));
    }
    return Estimate::none(fmt::format("not held: efficiency reaches {:.3g} at size {}, but falls to {:.3g} at {}",
                                      *best, format_size(sizes[best - efficiencies.begin()]), efficiencies.back(),
                                      format_size(sizes.back())));
}

/// Follows the line through the two outermost of three points, which are given from the data's edge inwards.
std::optional<double> extend(std::span<const double> sizes, std::span<const double> efficiencies,
                             std::array<std::size_t, 3> at, double target) {
    const auto slope = [&](std::size_t a, std::size_t b) {
        return (logit(efficiencies[a]) - logit(efficiencies[b])) / std::log(sizes[a] / sizes[b]);
    };
    const double outer = slope(at[0], at[1]);
    const double inner = slope(at[1], at[2]);
    if (!(outer > 0 && inner > 0 && std::abs(std::log(outer / inner)) < std::log(1.5))) return std::nullopt;
    const double step = (logit(target) - logit(efficiencies[at[0]])) / outer;
    return std::abs(step) <= std::log(furthest_reach) ? std::optional(sizes[at[0]] * std::exp(step)) : std::nullopt;
}

}  // namespace

std::vector<Estimate> solve_isoefficiency(const std::function<Estimate(double)>& efficiency,
                                          std::span<const double> sizes, std::span<const double> targets) {
    std::vector<double> known;
    std::vector<double> values;
    std::string objection = "there are no sizes";
    for (const double size : sizes) {
        if (Estimate estimate = efficiency(size); estimate.exists()) {
            known.push_back(size);
            values.push_back(estimate.value);
        } else {
            objection = std::move(estimate.note);
        }
    }
    std::vector<Estimate> results;
    for (const double target : targets) {
        const std::size_t index = holds_from(values, target);
        if (known.empty()) {
            results.push_back(Estimate::none(objection));
        } else if (index == known.size()) {
            results.push_back(out_of_reach(known, values, target));
        } else if (index == 0) {
            results.push_back(already_held(known.front()));
            results.back().is_best_case = efficiency(known.front()).is_best_case;
        } else {
            const auto holds = [&](double size) { return efficiency(size).value >= target; };
            const double high = bisect(holds, {known[index - 1], known[index]}, 0, 1e-7).holds;
            const Estimate there = efficiency(high);
            results.push_back({.value = high,
                               .origin = there.origin,
                               .extrapolated = there.extrapolated,
                               .is_best_case = there.is_best_case});
        }
    }
    return results;
}

Estimate interpolate_isoefficiency(std::span<const double> sizes, std::span<const double> efficiencies, double target) {
    const std::size_t count = sizes.size();
    if (count == 0) return Estimate::none("no size was timed both here and on the baseline");
    const std::size_t index = holds_from(efficiencies, target);
    if (index == 0 || index == count) {
        const auto edge =
            index == 0 ? std::array<std::size_t, 3>{0, 1, 2} : std::array{count - 1, count - 2, count - 3};
        if (const auto size = count >= 3 ? extend(sizes, efficiencies, edge, target) : std::nullopt)
            return {.value = *size, .extrapolated = true};
        return index == 0 ? already_held(sizes.front()) : out_of_reach(sizes, efficiencies, target);
    }
    const double below = efficiencies[index - 1];
    const double above = efficiencies[index];
    // A superlinear point has no overhead whose logarithm could be taken.
    const double part = above < 0.999 ? (logit(target) - logit(below)) / (logit(above) - logit(below))
                                      : (target - below) / (above - below);
    return {.value = sizes[index - 1] * std::pow(sizes[index] / sizes[index - 1], part)};
}

}  // namespace isoscope
