#include "core/analysis/hybrid/contention.hpp"

#include <algorithm>

namespace isoscope {
namespace {

double mixing(std::span<const double> shares) {
    double squares = 0;
    for (const double share : shares) squares += share * share;
    return 1 - squares;
}

}  // namespace

Contention::Contention(std::span<const CalibrationRun> runs, bool streams) : runs_(runs.size()) {
    if (runs.empty()) return;
    const auto excess = [](const CalibrationRun& run) { return run.point->time.median - run.ideal_seconds; };
    if (runs.size() > 1 || !streams) {
        join_seconds_ = INFINITY;
        for (const CalibrationRun& run : runs) {
            if (run.work <= 4 * runs.front().work) join_seconds_ = std::clamp(excess(run), 0.0, join_seconds_);
        }
    }
    // A disturbance only adds time, and a larger problem contends no less.
    double least = INFINITY;
    for (auto run = runs.rbegin(); streams && run != runs.rend(); ++run) {
        if (const double shared = run->ideal_seconds * mixing(run->shares); shared > 0)
            slowdowns_[run->work] = least = std::clamp((excess(*run) - join_seconds_) / shared, 0.0, least);
    }
}

double between_works(const std::map<double, double>& known, double work) {
    if (known.empty()) return 0;
    const auto after = known.lower_bound(work);
    if (after == known.begin()) return after->second;
    const auto before = std::prev(after);
    if (after == known.end()) return before->second;
    return std::lerp(before->second, after->second,
                     std::log(work / before->first) / std::log(after->first / before->first));
}

double Contention::seconds(double work, double best_seconds, std::span<const double> shares) const {
    return join_seconds_ + slowdown(work) * best_seconds * mixing(shares);
}

}  // namespace isoscope
