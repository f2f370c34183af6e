#include "core/model/fit/suggestion.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "core/model/fit/input_space.hpp"

namespace isoscope {
namespace {

std::vector<double> values_near(const std::vector<double>& levels) {
    const auto all = [&](auto holds) { return std::ranges::all_of(levels, holds); };
    const bool is_positive = levels.front() > 0;
    const bool are_whole = all([](double x) { return x == std::floor(x); });
    const bool are_powers = is_positive && all([](double x) { return x == std::exp2(std::round(std::log2(x))); });
    std::set<double> values(levels.begin(), levels.end());
    const auto add = [&](std::size_t k, double part) {
        const double x = is_positive ? levels[k] * std::pow(levels[k + 1] / levels[k], part)
                                     : std::lerp(levels[k], levels[k + 1], part);
        values.insert(are_powers ? std::exp2(std::round(std::log2(x))) : are_whole ? std::round(x) : x);
    };
    for (std::size_t k = 0; k + 1 < levels.size(); ++k) add(k, 0.5);
    // Two values may be a switch.
    if (levels.size() > 2) add(levels.size() - 2, 2);
    return {values.begin(), values.end()};
}

/// The rows that are measured come first.
Observations joined(Observations measured, const Candidates& candidates) {
    measured.inputs.insert(measured.inputs.end(), candidates.begin(), candidates.end());
    return measured;
}

}  // namespace

std::vector<Suggestion> suggest(const TimeModel* model, const Observations& measured, const Candidates& candidates,
                                std::size_t count) {
    constexpr double least_width = 0.02;
    const Observations seen = measured.sample(2000);
    const Observations all = joined(seen, candidates);
    const InputSpace space(all, seen.all_rows());
    std::vector<double> widths;
    std::vector<double> gaps;
    for (const auto& candidate : candidates) {
        const Estimate value = model != nullptr ? model->predict(candidate) : Estimate{};
        widths.push_back(value.low < value.high    ? std::log(value.high / value.low) + least_width
                         : value.low == value.high ? least_width
                                                   : 1);
        gaps.push_back(std::ranges::binary_search(measured.inputs, candidate) ? 0
                       : seen.size() == 0                                     ? 1e9
                                          : space.neighbours(candidate, 1).front().distance);
    }
    std::vector<Suggestion> chosen;
    while (chosen.size() < count) {
        Suggestion best;
        for (std::size_t c = 0; c < candidates.size(); ++c) {
            if (widths[c] * gaps[c] > best.worth) best = {c, widths[c] * gaps[c]};
        }
        if (best.worth == 0) break;
        chosen.push_back(best);
        const InputSpace newest(all, {seen.size() + best.candidate});
        for (std::size_t c = 0; c < candidates.size(); ++c)
            gaps[c] = std::min(gaps[c], newest.neighbours(candidates[c], 1).front().distance);
    }
    return chosen;
}

Candidates candidates_near(const Observations& measured) {
    constexpr int draws = 4000;
    std::vector<std::vector<double>> values;
    for (std::size_t input = 0; input < measured.names.size(); ++input)
        values.push_back(measured.is_category(input) ? measured.levels(input) : values_near(measured.levels(input)));
    std::mt19937_64 random(measured.size());
    std::set<std::vector<double>> drawn;
    for (int draw = 0; draw < draws; ++draw) {
        std::vector<double> point;
        for (const auto& choices : values) point.push_back(choices[random() % choices.size()]);
        drawn.insert(point);
    }
    return {drawn.begin(), drawn.end()};
}

std::vector<std::size_t> fill_space(const Candidates& candidates, std::size_t count) {
    constexpr std::size_t tries = 4;
    // Only the latest picks are kept away from, which bounds the time.
    constexpr std::size_t remembered = 1000;
    const InputSpace space({std::vector<std::string>(candidates.front().size()), candidates}, {});
    const auto square = [&](std::size_t a, std::size_t b) {
        double sum = 0;
        for (std::size_t input = 0; input < candidates[a].size(); ++input)
            sum +=
                std::pow(space.position(input, candidates[a][input]) - space.position(input, candidates[b][input]), 2);
        return sum;
    };
    auto order = shuffled(candidates.size());
    std::mt19937_64 random(count);
    for (std::size_t taken = 1; taken < std::min(count, order.size()); ++taken) {
        std::pair<double, std::size_t> furthest{-1, taken};
        for (std::size_t turn = 0; turn < tries; ++turn) {
            const std::size_t at = taken + random() % (order.size() - taken);
            double nearest = INFINITY;
            for (std::size_t k = taken - std::min(taken, remembered); k < taken; ++k)
                nearest = std::min(nearest, square(order[k], order[at]));
            furthest = std::max(furthest, {nearest, at});
        }
        std::swap(order[taken], order[furthest.second]);
    }
    order.resize(std::min(count, order.size()));
    std::ranges::sort(order);
    return order;
}

}  // namespace isoscope
