// Visits a point on the devices of this host.
#pragma once

#include "core/device/launcher.hpp"
#include "core/measure/trial.hpp"
#include "core/measure/visit.hpp"

namespace isoscope {

struct MeasureOptions {
    SamplingRule sampling;
    /// A point is skipped if its first run, with a hybrid's trial runs, takes longer than this. Ranks fail if
    /// they take this much longer than the budget.
    double run_limit_seconds = 300;
    /// The longest that one search for a plan may take. Empty means the planner's usual limit.
    std::optional<double> plan_limit_seconds = {};
    const Activity* activity = nullptr;
    /// Each device's share, for the split `model`.
    std::vector<double> model_shares = {};
    Launch launch = {};

    /// The library that the point's earlier visits ran. All its samples must be of one.
    std::string library = {};

    double plan_limit_for(const Setup& setup) const;
};

/// What a point's later visits need not do again.
struct EarlierVisit {
    /// Kept only where trial runs take too long to make at every visit.
    std::optional<Tuning> tuning = {};
    double run_seconds = 0;
};

struct Measurement {
    Point point;
    std::vector<Sample> samples;
    EarlierVisit for_later = {};
};

/// A point that cannot run or goes wrong comes back with a status and a reason, and no time. Only Cancelled is thrown.
/// After an `earlier` visit, the result is not compared with the reference again, and the stages are not timed.
Measurement measure_point(Host& host, const Task& task, const MeasureOptions& options, const std::stop_token& stop = {},
                          const std::optional<EarlierVisit>& earlier = {});

}  // namespace isoscope
