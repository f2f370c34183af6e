// Turns something that can be timed into the raw samples of one visit: warm up, repeat short work, and stop when the
// median is known.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/device/core_watch.hpp"
#include "core/device/sampling_rule.hpp"
#include "core/measure/activity.hpp"
#include "core/study/point.hpp"

namespace isoscope {

/// The rule for one of that many visits, so that together they take as long as `whole` would.
SamplingRule for_one_visit(SamplingRule whole, int visits);

/// `confidence`, `budget` or `count` if sampling should stop.
std::optional<std::string> stop_reason(const std::vector<Sample>& samples, const SamplingRule& rule);

struct Sampling {
    std::vector<Sample> samples;
    std::string stopped_by;
    /// Samples that were kept although our own window was busy during them.
    int disturbed = 0;
    /// The share of the cores' time that other programs took; empty if that cannot be told.
    std::optional<double> busy_share = {};
};

struct Timeable {
    /// The mean seconds of that many runs back to back.
    std::function<double(std::int64_t repeats)> time;
    std::int64_t most_repeats = 1 << 20;
    /// A run that was already made, which counts towards warming up.
    double first_run_seconds = 0;
    /// Runs are known to outlast the budget and to load nothing lazily, so there is nothing to warm up.
    bool is_warm = false;
    /// The first run's time is exact, as a simulation's is, so it is the only sample.
    bool is_exact = false;
    /// The cores that the runs are bound to; none means any.
    std::vector<int> cores = {};
    /// Our own threads or ranks take cores from each other, which hides what other programs take.
    bool is_oversubscribed = false;
    /// A run lasts longer than the time that it gives, as a program does that prints its own. The clock then counts
    /// too.
    bool takes_longer_than_timed = false;
    /// The largest of a value over all the processes that sample together, so that they decide alike.
    std::function<double(double)> worst = std::identity();
};

/// Warms up, and returns the repeats that make a sample long enough.
std::int64_t warm_up(const Timeable& subject, const SamplingRule& rule);

/// Throws Cancelled when asked to stop, and MachineBusy if other programs took more of the cores than the rule allows.
Sampling collect_samples(const Timeable& subject, const SamplingRule& rule, const std::stop_token& stop = {},
                         const Activity* activity = nullptr);

}  // namespace isoscope
