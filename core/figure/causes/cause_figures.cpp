#include "core/figure/causes/cause_figures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/causes/cause_tables.hpp"

namespace isoscope {
namespace {

/// A bar cannot run backwards, so a cause below zero is taken off the work.
Figure stack_of(const Scene& scene, bool is_over_p) {
    const auto subject = timings_of(scene);
    const auto& about = subject->about();
    auto runs = breakdowns_at(*subject, {}, {});
    const Breakdown* nearest =
        nearest_breakdown(runs, about.baseline_p, scene.size, scene.about().machines[scene.machine].p);
    Figure figure{.kind = Figure::Kind::stacked_bars,
                  .title = "Where the time goes",
                  .x = {"", is_over_p ? "p" : "n"},
                  .y = {"Share of the time", "share", Axis::Unit::number, false, {0, 1}}};
    if (nearest == nullptr) {
        figure.why_empty =
            "No run is explained yet. Time your program with \"Explain\" ticked, on two or more counts of processors.";
        return figure;
    }
    const Timing chosen = *nearest->timing;
    std::erase_if(runs, [&](const Breakdown& run) {
        return is_over_p ? run.timing->size != chosen.size : run.timing->p != chosen.p;
    });
    figure.title += is_over_p ? " at " + about.size_label(chosen.size) : fmt::format(" on p = {:g}", chosen.p);
    figure.caption = fmt::format(
        "From {} times. The work is the time on p = {:g}, shared out evenly, so its share is the efficiency.",
        to_string(chosen.origin), about.baseline_p);
    bool has_gain = false;
    for (std::size_t k = 0; k < cause::count; ++k) {
        if (std::ranges::none_of(runs, [&](const Breakdown& run) { return run.share(k) > 0; })) continue;
        Trace& trace = figure.traces.emplace_back(Trace{cause_names[k], Trace::Style::bars, static_cast<int>(k)});
        for (const Breakdown& run : runs) {
            double gain = 0;
            for (std::size_t other = 0; other < cause::count; ++other) gain -= std::min(run.share(other), 0.0);
            has_gain |= gain > 0.02;
            Estimate share = scaled(run.seconds[k], 1 / run.timing->time.median);
            share.value = std::max(share.value - (k == cause::work ? gain : 0), 0.0);
            trace.data.push_back(
                {static_cast<double>(trace.data.size()), share,
                 is_over_p ? fmt::format("p = {:g}", run.timing->p) : about.size_label(run.timing->size)});
        }
    }
    if (has_gain) figure.caption += " Where the work ran faster than there, its bar is shorter by that gain.";
    return figure;
}

}  // namespace

std::shared_ptr<const Scalability> timings_of(const Scene& scene) {
    return scene.entry.has_rank_model ? scene.catalogue.timed_series(*scene.entry.series, "mpi").scalability()
                                      : scene.subject;
}

Figure causes_over_p_figure(const Scene& scene) {
    return stack_of(scene, true);
}

Figure causes_over_size_figure(const Scene& scene) {
    return stack_of(scene, false);
}

Figure traffic_figure(const Scene& scene) {
    const double p = scene.about().machines[scene.machine].p;
    const Point& point = *std::ranges::min(scene.entry.counted->points, {}, [&](const Point* one) {
        return std::tuple(one->setup.number(setting::ranks) <= 1, std::abs(std::log(one->setup.count() / p)),
                          std::abs(std::log(counted_size(*one) / scene.size)));
    });
    const RankTraffic traffic = point.explanation->traffic.value_or(RankTraffic{});
    const int ranks = point.setup.number(setting::ranks);
    Figure figure{
        .kind = Figure::Kind::map,
        .title = fmt::format("Traffic on {} ranks at {}", ranks, scene.about().size_label(counted_size(point))),
        .caption =
            "The counted bytes that each rank sent to each other in a whole run, point to point. Collectives are not "
            "shown.",
        .x = {"Receiver", "receiver"},
        .y = {"Sender", "sender"},
        .z = {"Bytes", "bytes"}};
    if (traffic.block > 1)
        figure.caption += fmt::format(" Each cell adds up {0} senders and {0} receivers.", traffic.block);
    if (traffic.matrix.empty()) figure.why_empty = "These ranks send nothing point to point.";
    for (int rank = 0; rank < ranks; rank += traffic.block) {
        figure.grid.x.push_back(rank);
        figure.grid.row_labels.push_back(fmt::format("rank {}", rank));
    }
    figure.grid.y = figure.grid.x;
    figure.grid.is_discrete = true;
    figure.x.at_least = figure.y.at_least = {-0.5 * traffic.block, figure.grid.x.back() + 0.5 * traffic.block};
    const std::size_t side = figure.grid.x.size();
    figure.grid.cells.assign(side * side, {.value = 0, .origin = Origin::measured});
    for (const auto& [sender, receiver, bytes] : traffic.matrix)
        figure.grid.cells.at(static_cast<std::size_t>(sender / traffic.block * side + receiver / traffic.block)).value =
            bytes;
    return figure;
}

}  // namespace isoscope
