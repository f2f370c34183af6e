#include "core/analysis/scaling/weak_scaling.hpp"

#include <algorithm>
#include <numeric>

#include <boost/math/statistics/linear_regression.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"

namespace isoscope {

std::optional<double> growth_of_time(const std::vector<Timing>& timings, double p) {
    std::vector<double> sizes;
    std::vector<double> times;
    for (const Timing& timing : timings) {
        if (timing.p != p) continue;
        sizes.push_back(std::log(timing.size));
        times.push_back(std::log(timing.time.median));
    }
    if (sizes.size() < 2) return std::nullopt;
    return boost::math::statistics::simple_ordinary_least_squares(sizes, times).second;
}

Table weak_table(const std::vector<Timing>& timings, const std::vector<double>& work, double baseline_p) {
    // The baseline's runs, by the logarithm of their work for each processor.
    std::map<double, std::size_t> bases;
    for (std::size_t i = 0; i < timings.size(); ++i) {
        if (!(work[i] > 0))
            throw InputError(
                fmt::format("the work at n = {:g}, p = {:g} is not above zero", timings[i].size, timings[i].p));
        if (timings[i].p == baseline_p) bases[std::log(work[i] / baseline_p)] = i;
    }
    const auto seconds = [&](std::size_t i) {
        return Estimate{timings[i].time.median, timings[i].time.low, timings[i].time.high, timings[i].origin};
    };
    std::vector<std::size_t> order(timings.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(timings[i].p, timings[i].size); });

    Table table{.columns = {"n", "p", "seconds", "efficiency", "efficiency_low", "efficiency_high", "relative_load",
                            "baseline_p", "origin"}};
    for (const std::size_t i : order) {
        const double load = std::log(work[i] / timings[i].p);
        auto base = bases.lower_bound(load);
        if (base == bases.end() || (base != bases.begin() && load - std::prev(base)->first < base->first - load))
            --base;
        const double relative_load = work[i] / timings[i].p / (work[base->second] / baseline_p);
        const Estimate efficiency =
            relative_to(seconds(base->second), timings[i].size, seconds(i), 1 / relative_load).efficiency;
        table.rows.push_back({number_cell(timings[i].size), number_cell(timings[i].p), timings[i].time.median,
                              number_cell(efficiency.value), number_cell(efficiency.low), number_cell(efficiency.high),
                              number_cell(relative_load), number_cell(baseline_p), to_string(timings[i].origin)});
    }
    return table;
}

}  // namespace isoscope
