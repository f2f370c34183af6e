#include "core/analysis/scaling/isoefficiency.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/base/bisection.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// Efficiency by rising size.
using Curve = std::vector<std::pair<double, Estimate>>;

/// A size is not refined below this part of its own interval, nor below this part of itself.
constexpr double part_of_interval = 0.1;
constexpr double finest_size = 1e-7;

std::size_t draws_among(auto&& estimates, auto projection) {
    return std::ranges::all_of(
               estimates, [](const Estimate& one) { return one.draws.empty(); }, projection)
               ? 1
               : draw_count;
}

/// Where the target lies between two efficiencies, from 0 to 1. Work over overhead, E/(1 − E), is near a power law.
double part_between(double from, double to, double target) {
    const auto logit = [](double efficiency) { return std::log(efficiency / (1 - efficiency)); };
    const double part = (logit(target) - logit(from)) / (logit(to) - logit(from));
    return std::max(from, to) < 0.999 && std::isfinite(part) ? part : (target - from) / (to - from);
}

/// Each draw's last crossing.
Estimate crossings(const Curve& curve, double target) {
    Draws sizes(draws_among(curve, &Curve::value_type::second));
    for (std::size_t k = 0; k < sizes.size(); ++k) {
        auto holding = curve.end();
        while (holding != curve.begin() && holding[-1].second.draw(k) >= target) --holding;
        if (holding == curve.end() || holding == curve.begin()) {
            sizes[k] = holding == curve.end() ? INFINITY : holding->first;
            continue;
        }
        const auto& [size, below] = holding[-1];
        sizes[k] = size * std::pow(holding->first / size, part_between(below.draw(k), holding->second.draw(k), target));
    }
    return Estimate::of(std::move(sizes));
}

std::string why_out_of_reach(const Curve& curve, double target) {
    const auto& [best_size, best] =
        *std::ranges::max_element(curve, {}, [](const auto& node) { return node.second.value; });
    const auto& [last_size, last] = curve.back();
    if (best.value < target)
        return fmt::format("not reached up to size {}: the best is {:.3g}", format_size(last_size), best.value);
    return fmt::format("not held: efficiency reaches {:.3g} at size {}, but falls to {:.3g} at {}", best.value,
                       format_size(best_size), last.value, format_size(last_size));
}

RequiredSize solve(const std::function<Estimate(double)>& efficiency, const Curve& curve, double target) {
    RequiredSize required{crossings(curve, target)};
    const auto is_finite = [](double size) { return std::isfinite(size); };
    required.chance = required.draws.empty()
                          ? (is_finite(required.value) ? 1 : 0)
                          : static_cast<double>(std::ranges::count_if(required.draws, is_finite)) / draw_count;
    std::tie(required.reach, required.ceiling) = curve.back();
    if (std::isinf(required.value)) {
        required.value = NAN;
        required.note = why_out_of_reach(curve, target);
    } else if (required.value == curve.front().first) {
        required.is_bound = required.extrapolated = true;
        required.is_best_case = curve.front().second.is_best_case;
        required.note = fmt::format("at most {}: it holds at every size that is known", format_size(required.value));
    } else {
        // Between two sizes a model may bend or jump, which shows if the draws lie closer together than those sizes.
        const auto after = std::ranges::lower_bound(curve, required.value, {}, &Curve::value_type::first);
        const auto& [size, below] = after[-1];
        const double width = std::fmax(required.high / required.low - 1, 0);
        if (below.value < target && after->second.value >= target && width < after->first / size - 1) {
            const auto holds = [&](double tried) { return efficiency(tried).value >= target; };
            const double exact =
                bisect(holds, {size, after->first}, 0, std::max(finest_size, width * width * part_of_interval)).holds;
            static_cast<Estimate&>(required) = scaled(required, exact / required.value);
            required.value = exact;
        }
        const Estimate there = efficiency(required.value);
        // Where the model has no interval, the draws of other sizes must not lend it one.
        if (there.draws.empty()) required = {{required.value}, 1, required.ceiling, required.reach};
        std::tie(required.origin, required.extrapolated, required.is_best_case) =
            std::tie(there.origin, there.extrapolated, there.is_best_case);
    }
    return required;
}

}  // namespace

std::vector<RequiredSize> solve_isoefficiency(const std::function<Estimate(double)>& efficiency,
                                              std::span<const double> sizes, std::span<const double> targets) {
    Curve curve;
    std::string objection = "there are no sizes";
    for (const double size : sizes) {
        if (Estimate estimate = efficiency(size); estimate.exists()) {
            curve.emplace_back(size, std::move(estimate));
        } else {
            objection = std::move(estimate.note);
        }
    }
    std::vector<RequiredSize> results;
    for (const double target : targets)
        results.push_back(curve.empty() ? RequiredSize{Estimate::none(objection)} : solve(efficiency, curve, target));
    return results;
}

Estimate most_processors(std::span<const Estimate> efficiencies, std::span<const double> counts, double target,
                         bool is_whole) {
    Draws most(draws_among(efficiencies, std::identity{}));
    for (std::size_t k = 0; k < most.size(); ++k) {
        std::size_t failing = counts.size();
        while (failing > 0 && !(efficiencies[failing - 1].draw(k) >= target)) --failing;
        most[k] = failing == counts.size() ? INFINITY : failing == 0 ? 0 : counts[failing - 1];
        if (!is_whole || failing == 0 || failing == counts.size()) continue;
        const double part = part_between(efficiencies[failing - 1].draw(k), efficiencies[failing].draw(k), target);
        if (part > 0) most[k] = std::floor(most[k] * std::pow(counts[failing] / most[k], part));
    }
    return Estimate::of(std::move(most));
}

Estimate fastest_count(std::span<const Estimate> times, std::span<const double> counts) {
    Draws fastest(draws_among(times, std::identity{}));
    for (std::size_t k = 0; k < fastest.size(); ++k) {
        const auto best = std::ranges::min_element(
            times, {}, [k](const Estimate& time) { return time.exists() ? time.draw(k) : INFINITY; });
        fastest[k] = best + 1 == times.end() ? INFINITY : counts[best - times.begin()];
    }
    return Estimate::of(std::move(fastest));
}

}  // namespace isoscope
