#include "core/analysis/ranks/link_costs.hpp"

#include "core/base/error.hpp"

namespace isoscope {

std::optional<LinkCosts> find_link_costs(std::span<const Point> points, const std::string& system,
                                         Precision precision) {
    const auto word_bytes = static_cast<double>(Problem{.precision = precision}.complex_bytes());
    // By the ranks that exchanged at once, where OSU's one pair counts as none, and by words.
    std::map<int, std::map<double, double>> times;
    LinkCosts costs;
    for (const Point& point : points) {
        if (!point.usable() || point.system != system) continue;
        const auto n = static_cast<double>(point.problem.n);
        const std::string& workload = point.problem.workload;
        if (workload == "osu-latency") times[0][n / word_bytes] = point.time.median;
        if (workload == "osu-bandwidth" && n > 0) costs.tw = std::fmin(costs.tw, point.time.median / n * word_bytes);
        if (workload == "exchange" && point.setup.ranks() > 0)
            times[point.setup.ranks()][n * static_cast<double>(point.problem.complex_bytes()) / word_bytes] =
                point.time.median;
    }
    std::erase_if(times, [](const auto& entry) { return entry.second.size() < 2; });
    if (times.empty() && std::isnan(costs.tw)) return std::nullopt;
    if (times.empty()) return LinkCosts{NAN, costs.tw, "t_w is from the OSU bandwidth of " + system};
    const auto& [ranks, curve] = *times.rbegin();
    const auto [start, word] = straight_line(curve);
    if (ranks > 0)
        return LinkCosts{start, word,
                         "t_s and t_w are from exchanges on " + std::to_string(ranks) + " ranks of " + system};
    return LinkCosts{start, std::isnan(costs.tw) ? word : costs.tw,
                     "t_s and t_w are from the OSU benchmarks of " + system};
}

LinkCosts link_costs(std::span<const Point> points, const std::string& system, Precision precision) {
    const auto costs = find_link_costs(points, system, precision);
    if (!costs) throw InputError(system + " has no exchanges at two sizes, and no OSU latency or bandwidth");
    return *costs;
}

}  // namespace isoscope
