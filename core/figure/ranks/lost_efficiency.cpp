// Parallel efficiency as the product of load balance and communication efficiency, as the POP metrics define them.
#include <fmt/format.h>

#include "core/figure/builders.hpp"
#include "core/figure/ranks/rank_figures.hpp"

namespace isoscope {

Figure lost_efficiency_figure(const Scene& scene) {
    const Series& series = *scene.entry.series;
    std::vector<const Point*> runs;
    std::ranges::copy_if(series.points, std::back_inserter(runs),
                         [](const Point* point) { return point->readings[reading::load_balance].has_value(); });
    Figure figure{.title = "Where efficiency is lost",
                  .x = {"Ranks p", "p", Axis::Unit::count, true},
                  .y = {"Efficiency", "efficiency", Axis::Unit::number, false, {0, 1}}};
    if (runs.empty()) {
        figure.why_empty = "These runs have no working times. Measure them again with --again.";
        return figure;
    }
    const Problem problem = std::ranges::min(runs, {}, [&](const Point* point) {
                                return std::abs(std::log(series.size_of(point->problem) / scene.size));
                            })->problem;
    std::erase_if(runs, [&](const Point* point) { return point->problem != problem; });
    std::ranges::sort(runs, {}, [](const Point* point) { return point->setup.ranks(); });
    figure.title += " at " + series.size_label(series.size_of(problem));
    figure.caption = fmt::format(
        "From {} times. A rank's working time is what it does not spend in sending, receiving and waiting. Load "
        "balance is "
        "the mean working time over the largest, and communication is the largest over the elapsed time. Neither "
        "counts "
        "work that runs more slowly on many ranks than on one.",
        to_string(runs.front()->origin));
    figure.traces = {{"load balance", Trace::Style::joined, 0},
                     {"communication", Trace::Style::joined, 1},
                     {"their product", Trace::Style::joined, 2}};
    for (const Point* run : runs) {
        const double balance = run->readings[reading::load_balance].value_or(NAN);
        const double communication = run->readings[reading::communication_efficiency].value_or(NAN);
        for (auto trace = figure.traces.begin(); const double value : {balance, communication, balance * communication})
            (trace++)->data.push_back(
                {static_cast<double>(run->setup.ranks()), {.value = value, .origin = run->origin}});
    }
    return figure;
}

}  // namespace isoscope
