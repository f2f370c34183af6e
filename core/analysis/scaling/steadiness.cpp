#include "core/analysis/scaling/steadiness.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace isoscope {
namespace {

/// Whether start-up, and filling the threads or the pipeline, are a small part of a run.
bool is_long(const Point& point) {
    return point.time.median >= 2e-3 && point.problem.batch >= std::max(256, 16 * point.setup.threads());
}

double seconds_each(const Point& point) {
    return point.time.median / static_cast<double>(point.problem.batch);
}

}  // namespace

std::string unsteadiness(const Series& series) {
    if (series.axis != Series::Axis::batch || !series.workload().streams_memory) return {};
    std::map<Setup, const Point*> cheapest_larger;
    double worst = 1.4;
    std::string words;
    for (auto each = series.points.rbegin(); each != series.points.rend(); ++each) {
        const Point& point = **each;
        if (point.setup.device.is_hybrid() || point.origin != Origin::measured || !is_long(point)) continue;
        const Point*& larger = cheapest_larger.try_emplace(point.setup, &point).first->second;
        const double ratio = seconds_each(point) / seconds_each(*larger);
        if (ratio < 1) larger = &point;
        if (ratio <= worst) continue;
        worst = ratio;
        words = fmt::format(
            "{} seems not to have been steady: on {}, a transform took {:.1f} times as long in a batch of {} "
            "as in one of {}. Measure these points again",
            series.system, label(point.setup), ratio, point.problem.batch, larger->problem.batch);
    }
    return words;
}

}  // namespace isoscope
