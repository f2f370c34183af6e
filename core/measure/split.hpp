// Choosing each device's share of a hybrid run.
#pragma once

#include "core/measure/runner.hpp"

namespace isoscope {

/// Runs what is assigned to a runner, that many times back to back.
using TrialRun = std::function<Runner::Timing(std::int64_t repeats)>;

/// The middle one of a few samples, if they are short. Short runs are repeated, as they will be when they are timed.
Runner::Timing typical_timing(const TrialRun& run);

/// A plan, and the time of its trial run.
struct Tried {
    Runner::Plan plan;
    double seconds = INFINITY;
};

/// Gives each device that variant, or its last one.
void set_variant(const Runner& runner, Runner::Plan& plan, int variant);
/// The fastest attempt, over as many variants as any device has.
Tried best_variant(const Runner& runner, const std::function<Tried(int variant)>& attempt);

/// Assigns those shares, with the fastest variant of each device.
void tune_fixed(Runner& runner, const TrialRun& run, std::span<const std::int64_t> shares);

/// How long a hybrid runs before its shares are set. A processor that was idle can be a third faster for its first
/// tenth of a second, and shares that were set then would hold up every later run.
double warm_up_seconds(double budget_seconds);

/// Finds, by trial runs, the starting shares that finish together, the variants and the pieces' sizes, and assigns them
/// with stealing on. Every device keeps some work. The devices first run for `warm_seconds`.
void tune_for_stealing(Runner& runner, const TrialRun& run, std::int64_t units, double warm_seconds);

/// Whether a member of a timed run is worth its risk, given the others' time without it. It must gain more than the
/// trials' noise, and must not lose much if it is a little late.
bool pays(const Runner::Timing& all, std::size_t member, double seconds_without);

}  // namespace isoscope
