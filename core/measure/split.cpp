#include "core/measure/split.hpp"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

std::vector<double> parse_weights(std::string_view text) {
    std::vector<double> weights;
    for (const std::string& part : split(text, ':')) weights.push_back(to_number(part).value_or(-1));
    return weights;
}

/// Medians over a few runs, if they are short.
Runner::Timing typical_timing(const std::function<Runner::Timing()>& time) {
    std::vector<Runner::Timing> runs;
    for (const Stopwatch watch; runs.empty() || (runs.size() < 9 && watch.seconds() < 0.06);) runs.push_back(time());
    const auto middle = [&](auto value) {
        std::vector<double> values(runs.size());
        std::ranges::transform(runs, values.begin(), value);
        return median(values);
    };
    Runner::Timing typical{middle(&Runner::Timing::seconds)};
    for (std::size_t m = 0; m < runs.front().member_seconds.size(); ++m) {
        typical.member_seconds.push_back(middle([m](const Runner::Timing& run) { return run.member_seconds[m]; }));
    }
    return typical;
}

std::vector<std::int64_t> balance(Runner& runner, const std::function<Runner::Timing()>& time, std::int64_t units) {
    std::vector<double> rates(runner.size(), 1);
    std::vector<std::int64_t> best;
    double best_seconds = INFINITY;
    // The first rounds run only part of the problem, because equal shares can be very slow.
    for (const std::int64_t divisor : {64, 8, 1, 1, 1, 1, 1, 1}) {
        const auto shares = apportion(std::max(units / divisor, std::ssize(rates)), rates, 1);
        runner.assign(shares);
        const Runner::Timing timing = typical_timing(time);
        for (std::size_t m = 0; m < rates.size(); ++m)
            rates[m] = static_cast<double>(shares[m]) / timing.member_seconds[m];
        if (divisor > 1) continue;
        if (timing.seconds < best_seconds) {
            best_seconds = timing.seconds;
            best = shares;
        }
        if (std::ranges::min(timing.member_seconds) > 0.99 * std::ranges::max(timing.member_seconds)) break;
    }
    return best;
}

}  // namespace

std::string canonical_split(std::string_view text, std::size_t members) {
    if (lower(trim(text)) == "balanced") return "balanced";
    const auto weights = parse_weights(text);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (weights.size() != members || std::ranges::min(weights) < 0 || total <= 0 || !std::isfinite(total)) {
        throw InputError(
            fmt::format("split '{}': use balanced, or {} shares joined by colons, such as 30:70", text, members));
    }
    std::vector<std::string> parts(weights.size());
    std::ranges::transform(weights, parts.begin(),
                           [&](double weight) { return fmt::format("{:.6g}", weight / total); });
    return join(parts, ":");
}

std::vector<std::int64_t> apportion(std::int64_t units, std::span<const double> weights, std::int64_t least) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<std::int64_t> shares;
    double weight_so_far = 0;
    std::int64_t given = 0;
    for (const double weight : weights) {
        weight_so_far += weight;
        const std::int64_t still_to_come = std::ssize(weights) - std::ssize(shares) - 1;
        const std::int64_t edge =
            std::clamp<std::int64_t>(std::llround(weight_so_far / total * static_cast<double>(units)), given + least,
                                     units - least * still_to_come);
        shares.push_back(edge - given);
        given = edge;
    }
    return shares;
}

std::vector<std::int64_t> choose_shares(Runner& runner, const std::function<Runner::Timing()>& time, std::int64_t units,
                                        const std::string& split) {
    if (runner.size() == 1) return {units};
    return split == "balanced" ? balance(runner, time, units) : apportion(units, parse_weights(split), 0);
}

}  // namespace isoscope
