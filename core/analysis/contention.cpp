#include "core/analysis/contention.hpp"

#include <algorithm>

namespace isoscope {
namespace {

double shared_work(double work, std::span<const double> shares) {
    double squares = 0;
    for (const double share : shares) squares += share * share;
    return work * (1 - squares);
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
    std::map<double, std::vector<double>> by_work;
    for (const CalibrationRun& run : runs) {
        if (const double shared = shared_work(run.work, run.shares); streams && shared > 0)
            by_work[run.work].push_back(std::max(0.0, excess(run) - join_seconds_) / shared);
    }
    for (const auto& [work, values] : by_work) slowdowns_[work] = median(values);
}

double Contention::slowdown(double work) const {
    if (slowdowns_.empty()) return 0;
    const auto after = slowdowns_.lower_bound(work);
    if (after == slowdowns_.begin()) return after->second;
    const auto before = std::prev(after);
    if (after == slowdowns_.end()) return before->second;
    return std::lerp(before->second, after->second,
                     std::log(work / before->first) / std::log(after->first / before->first));
}

double Contention::seconds(double work, std::span<const double> shares) const {
    return join_seconds_ + slowdown(work) * shared_work(work, shares);
}

}  // namespace isoscope
