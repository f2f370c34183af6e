#include "core/measure/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"

namespace isoscope {
namespace {

double duration(const Sample& sample) {
    return sample.value * static_cast<double>(sample.repeats);
}

double duration(const std::vector<Sample>& samples) {
    double seconds = 0;
    for (const Sample& sample : samples) seconds += duration(sample);
    return seconds;
}

/// A suspicion from too short a watch is put to the test by running on.
double confirmed_busy_share(const Timeable& subject, const CoreWatch& watch, const Sampling& sampling, double limit,
                            const std::stop_token& stop) {
    const double share = subject.worst(watch.usage().busy_share());
    if (share <= limit) return share;
    const std::int64_t repeats = sampling.samples.back().repeats;
    const bool is_clocked = subject.takes_longer_than_timed;
    for (double seconds = duration(sampling.samples);
         (is_clocked ? watch.usage().wall_seconds : seconds) < CoreWatch::least_seconds && !stop.stop_requested();)
        seconds += duration({subject.time(repeats), repeats});
    return subject.worst(watch.usage().busy_share());
}

}  // namespace

SamplingRule for_one_visit(SamplingRule whole, int visits) {
    whole.budget_seconds /= visits;
    whole.tolerance *= std::sqrt(visits);
    whole.least_samples = (whole.least_samples + visits - 1) / visits;
    whole.most_samples = (whole.most_samples + visits - 1) / visits;
    return whole;
}

std::optional<std::string> stop_reason(const std::vector<Sample>& samples, const SamplingRule& rule) {
    if (samples.size() < rule.least_samples) return std::nullopt;
    const double spent = duration(samples);
    if (rule.tolerance > 0 && spent >= rule.least_part * rule.budget_seconds) {
        std::vector<double> seconds;
        for (const Sample& sample : samples) seconds.push_back(sample.value);
        const Summary time = summarise(std::move(seconds));
        if (std::max(time.high - time.median, time.median - time.low) <= rule.tolerance * time.median)
            return "confidence";
    }
    if (spent >= rule.budget_seconds) return "budget";
    if (samples.size() >= rule.most_samples && spent >= rule.least_part * rule.budget_seconds) return "count";
    return std::nullopt;
}

std::int64_t warm_up(const Timeable& subject, const SamplingRule& rule) {
    // A first run pays for page faults and lazy loading, so only a long one says how long runs take.
    if (subject.is_warm || subject.first_run_seconds > std::max(rule.budget_seconds, 1.0)) return 1;
    std::int64_t repeats = 1;
    double spent = 0;
    const double warm_seconds = std::clamp(rule.budget_seconds / 10, 2 * rule.sample_seconds, 10 * rule.sample_seconds);
    for (int round = 0; round < 50 && spent < warm_seconds; ++round) {
        const double seconds = std::max(subject.time(repeats), 1e-9);
        spent += seconds * static_cast<double>(repeats);
        repeats =
            std::clamp<std::int64_t>(std::llround(std::ceil(rule.sample_seconds / seconds)), 1, subject.most_repeats);
    }
    return repeats;
}

Sampling collect_samples(const Timeable& subject, const SamplingRule& rule, const std::stop_token& stop,
                         const Activity* activity) {
    if (subject.is_exact) return {{{subject.first_run_seconds}}, "simulation"};
    constexpr int most_retakes = 5;
    constexpr double harmless_busy_fraction = 0.01;
    const std::int64_t repeats = warm_up(subject, rule);
    Sampling sampling;
    const CoreWatch watch(subject.cores);
    const Stopwatch clock;
    for (int retakes = 0; sampling.stopped_by.empty();) {
        if (activity != nullptr) activity->wait_until_idle(stop);
        if (stop.stop_requested()) throw Cancelled();
        const double busy_before = activity != nullptr ? activity->busy_seconds() : 0;
        const Sample sample{subject.time(repeats), repeats, 1};
        if (activity != nullptr && activity->busy_seconds() - busy_before > harmless_busy_fraction * duration(sample)) {
            if (++retakes <= most_retakes) continue;
            ++sampling.disturbed;
        }
        retakes = 0;
        sampling.samples.push_back(sample);
        sampling.stopped_by = stop_reason(sampling.samples, rule).value_or("");
        if (subject.takes_longer_than_timed && sampling.stopped_by.empty() &&
            sampling.samples.size() >= rule.least_samples && clock.seconds() >= rule.budget_seconds)
            sampling.stopped_by = "budget";
    }
    if (!subject.is_oversubscribed) {
        check_busy_share(
            sampling.busy_share.emplace(confirmed_busy_share(subject, watch, sampling, rule.busy_limit, stop)),
            rule.busy_limit);
    }
    return sampling;
}

}  // namespace isoscope
