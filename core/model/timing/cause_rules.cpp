#include "core/model/timing/cause_rules.hpp"

#include <algorithm>
#include <numeric>

namespace isoscope {
namespace {

/// How a loss grows beside the work. The powers and the losses below are fitted to the programs of
/// scripts/reference-causes, from 4 cores to 8 and 16. The deviations are of a logarithm, for one doubling of p.
struct Rule {
    /// Its seconds stay, so every further processor loses them too.
    bool is_borne_by_all;
    double power;
    double deviation;
};
constexpr std::array<Rule, cause::count> rules{{
    {},
    // The serial time stays.
    {true, 0, 0.1},
    // The longest of more threads lies further from their mean.
    {false, 0.3, 0.4},
    // The barriers are as many as before, and each costs more.
    {true, 0.4, 0.3},
    // So are the messages, though each is smaller.
    {false, 0.9, 0.3},
    {},
    // Work that has slowed down goes on doing so.
    {false, 0.35, 0.4},
}};

/// Cores that fill a socket slow each other in ways that a few do not show, by this times log₂²p of the work.
constexpr double crowding_loss = 0.02;
constexpr double crowded_cores = 16;
/// Any doubling may bring a new loss of about this share of the work.
constexpr double unforeseen_loss = 0.03;
constexpr double unforeseen_deviation = 0.6;

double sum_of(const ByCause& losses) {
    return std::reduce(losses.begin(), losses.end());
}

/// Losses above zero follow a power of the size. Beyond the sizes they may go on falling, but do not rise.
ByCause along_sizes(const std::map<double, ByCause>& by_size, double size) {
    if (by_size.size() == 1) return by_size.begin()->second;
    auto after = by_size.upper_bound(size);
    if (after == by_size.begin()) ++after;
    if (after == by_size.end()) --after;
    const auto before = std::prev(after);
    const double part = std::log(size / before->first) / std::log(after->first / before->first);
    ByCause losses{};
    for (std::size_t k = 0; k < losses.size(); ++k) {
        const auto [from, to] = std::pair(before->second[k], after->second[k]);
        const bool is_power = from > 0 && to > 0 && (to < from || (part >= 0 && part <= 1));
        losses[k] = is_power ? from * std::pow(to / from, part) : std::lerp(from, to, std::clamp(part, 0.0, 1.0));
    }
    return losses;
}

}  // namespace

CauseRules::CauseRules(const std::vector<Timing>& timings) : least_p_(timings.front().p) {
    std::map<double, const Timing*> baselines;
    for (const Timing& timing : timings) {
        if (timing.uses.empty()) continue;
        if (timing.p == least_p_) baselines[timing.size] = &timing;
        if (!baselines.contains(timing.size)) continue;
        const Timing& baseline = *baselines[timing.size];
        const double efficiency = baseline.time.median * least_p_ / (timing.time.median * timing.p);
        ByCause& losses = known_[timing.p][timing.size] =
            causes_of(timing.mean_uses(), baseline.mean_uses(), efficiency);
        can_predict_ &= timing.explanation != nullptr && losses[cause::unseen] == 0;
        for (double& loss : losses) loss /= efficiency;
        if (timing.p > least_p_) most_p_ = timing.p;
    }
    can_predict_ &= most_p_ == timings.back().p;
}

ByCause CauseRules::within(double size, double p) const {
    const auto after = known_.lower_bound(std::min(p, most_p_));
    ByCause losses = along_sizes(after->second, size);
    if (after->first <= p || after == known_.begin()) return losses;
    const auto before = std::prev(after);
    const ByCause fewer = along_sizes(before->second, size);
    for (std::size_t k = 0; k < fewer.size(); ++k)
        losses[k] = std::lerp(fewer[k], losses[k], (p - before->first) / (after->first - before->first));
    return losses;
}

ByCause CauseRules::beyond(ByCause losses, double p, const ByCause& errors) const {
    const double doublings = std::log2(p / most_p_);
    for (std::size_t k = cause::serial; k < cause::count; ++k) {
        const Rule& rule = rules.at(k);
        if (losses[k] > 0)
            losses[k] *= (rule.is_borne_by_all ? (p - least_p_) / (most_p_ - least_p_) : 1) *
                         std::exp2(rule.power * doublings) *
                         std::exp(rule.deviation * std::sqrt(doublings) * errors[k]);
    }
    const auto crowding = [](double cores) {
        return crowding_loss * std::pow(std::log2(std::min(cores, crowded_cores)), 2);
    };
    losses[cause::slowdown] += (crowding(p) - crowding(most_p_) + unforeseen_loss * doublings) *
                               std::exp(unforeseen_deviation * errors[cause::work]);
    return losses;
}

ByCause CauseRules::at(double size, double p) const {
    return p <= most_p_ ? within(size, p) : beyond(within(size, most_p_), p, {});
}

Draws CauseRules::growth(double size, double p) const {
    constexpr std::size_t first_source = 10;
    const ByCause last = within(size, most_p_);
    Draws draws(draw_count);
    for (std::size_t draw = 0; draw < draw_count; ++draw) {
        ByCause errors{};
        for (std::size_t k = 0; k < errors.size(); ++k) errors[k] = normal_scores(first_source + k)[draw];
        draws[draw] = sum_of(beyond(last, p, errors)) / sum_of(last);
    }
    return draws;
}

}  // namespace isoscope
