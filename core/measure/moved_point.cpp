#include "core/measure/moved_point.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/base/thinned.hpp"

namespace isoscope {
namespace {

constexpr std::size_t most_checked_points = 6;
/// A point has moved if this many visits in a row all lie beyond its interval on one side, by more than a margin for
/// the usual drift. A point with no interval gets a wider margin.
constexpr int confirming_visits = 3;
constexpr double margin = 1.05;
constexpr double margin_with_no_interval = 1.25;

/// For each value of the parameters, on the fewest and the most processors: the longest point that fits in the budget,
/// since the shortest shows mostly the program's start.
std::vector<const Point*> points_to_check(const std::vector<Point>& points, double budget_seconds) {
    const auto rank = [&](const Point* point) {
        return point->time.median <= budget_seconds ? point->time.median : -point->time.median;
    };
    std::map<Settings, std::map<int, const Point*>> best;
    for (const Point& point : points) {
        const Setup variant = point.setup.with(setting::p, {}).with(setting::threads, {}).with(setting::ranks, {});
        const Point*& chosen = best[variant.settings].try_emplace(point.setup.count(), &point).first->second;
        if (rank(&point) > rank(chosen)) chosen = &point;
    }
    std::vector<const Point*> chosen;
    for (const auto& [variant, by_count] : best) {
        chosen.push_back(by_count.begin()->second);
        if (by_count.size() > 1) chosen.push_back(by_count.rbegin()->second);
    }
    return thinned(chosen, most_checked_points);
}

}  // namespace

std::string moved_point(Host& host, const std::vector<Point>& points, const SweepOptions& options,
                        const std::stop_token& stop) {
    MeasureOptions method = options.measure;
    method.sampling = for_one_visit(method.sampling, VisitRule{}.most);
    for (const Point* old : points_to_check(points, options.measure.sampling.budget_seconds)) {
        const bool has_interval = !std::isnan(old->time.low);
        const double low = has_interval ? old->time.low / margin : old->time.median / margin_with_no_interval;
        const double high = has_interval ? old->time.high * margin : old->time.median * margin_with_no_interval;
        std::vector<double> times;
        const auto is_beyond = [&] {
            return times.empty() || std::ranges::min(times) > high || std::ranges::max(times) < low;
        };
        std::optional<EarlierVisit> earlier;
        while (times.size() < confirming_visits && is_beyond()) {
            const Point now =
                measure_point(host, {old->problem, old->setup}, method, stop, std::exchange(earlier, EarlierVisit{}))
                    .point;
            if (!now.usable()) break;
            times.push_back(now.time.median);
        }
        if (times.size() == confirming_visits && is_beyond())
            return fmt::format("{} now takes {}, not {}", describe(old->problem, old->setup),
                               format_seconds(median(times)), format_seconds(old->time.median));
    }
    return {};
}

}  // namespace isoscope
