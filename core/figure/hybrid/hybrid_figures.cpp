// Where a heterogeneous system's time and work go.
#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/hybrid/heterogeneous_scalability.hpp"
#include "core/base/text.hpp"
#include "core/figure/builders.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

using Style = Trace::Style;
constexpr const char* no_hybrid =
    "This needs two devices that have each run alone, such as cpu and cuda:0, or cpu@0 and cpu@1.";

/// Each thread's work in one phase of a run, and its wait for the slowest.
void add_phase_bars(Figure& figure, const Point& run, std::size_t phase,
                    const std::vector<std::pair<std::string, double>>& ends) {
    const std::string lead = ends.size() > 1 ? ends[phase].first + ": " : "";
    const int colour = 2 * static_cast<int>(phase);
    std::array traces{Trace{lead + "own share", Style::bars, colour},
                      Trace{lead + "stolen from another device", Style::bars, colour + 1},
                      Trace{lead + "waiting", Style::bars, 6}};
    const double start = phase > 0 ? ends[phase - 1].second : 0;
    for (const Share& share : run.shares) {
        const std::size_t threads = share.lanes.size() / ends.size();
        for (std::size_t l = 0; l < threads; ++l) {
            const LaneTimes& lane = share.lanes[phase * threads + l];
            const std::string name = threads > 1 ? fmt::format("{} thread {}", share.device, l + 1) : share.device;
            for (auto* trace = traces.begin();
                 const double seconds :
                 {lane.own_seconds - start, lane.seconds - lane.own_seconds, ends[phase].second - lane.seconds}) {
                trace->data.push_back(
                    {static_cast<double>(trace->data.size()), {.value = seconds, .origin = run.origin}, name});
                ++trace;
            }
        }
    }
    for (Trace& trace : traces) {
        const bool is_seen = std::ranges::any_of(trace.data, [](const Datum& datum) { return datum.y.value > 0; });
        if (is_seen || ends.size() == 1) figure.traces.push_back(std::move(trace));
    }
}

}  // namespace

Figure stages_figure(const Scene& scene) {
    constexpr std::size_t most_rows = 12;
    const Series& series = *scene.entry.series;
    const auto distance = [&](const Point* point) {
        return std::abs(std::log(series.size_of(point->problem) / scene.size));
    };
    std::vector<const Point*> points;
    std::ranges::copy_if(series.points, std::back_inserter(points), [&](const Point* point) {
        return scene.entry.device.empty() || point->setup.device == scene.entry.device;
    });
    const Problem problem = (*std::ranges::min_element(points, {}, distance))->problem;
    std::erase_if(points, [&](const Point* point) { return point->problem != problem; });
    std::ranges::sort(points, {},
                      [](const Point* point) { return std::pair(point->setup.device.is_hybrid(), point->setup); });

    Figure figure{
        .kind = Figure::Kind::bars,
        .title = fmt::format("Where the time goes at {}", series.size_label(series.size_of(problem))),
        .caption = fmt::format(
            "Times are {}. {}{}", to_string(points.front()->origin),
            series.definition == nullptr ? "The phases are as the file or the program gives them."
            : series.workload().distribution
                ? "Communication is the slowest rank's time in sending, receiving and waiting; the kernel is the rest."
                : "Upload, kernel and download are timed one after another; in the whole run they overlap.",
            series.definition == nullptr ? "" : " Planning is done once, and is no part of the whole run."),
        .x = {"", "row"},
        .y = quantity_axis(scene.about(), Quantity::time)};
    std::vector<std::pair<std::string, std::string>> stages;
    for (const PointColumn& column : point_columns(points)) {
        // A reading with no declaration is the time of a phase.
        const Reading* declared = find_reading(column.name);
        if (declared != nullptr ? !declared->stage.empty()
                                : column.kind == PointColumn::Kind::reading && column.name.ends_with("_seconds"))
            stages.emplace_back(declared != nullptr ? declared->stage : column.name.substr(0, column.name.rfind('_')),
                                column.name);
    }
    stages.emplace_back("whole run", "");
    if (points.size() > most_rows)
        figure.caption += fmt::format(" Of {} configurations, {} are shown.", points.size(), most_rows);
    for (int colour = 0; const auto& [name, stage] : stages) {
        Trace trace{name, Style::bars, colour++};
        for (double row = 0; const Point* point : thinned(points, most_rows)) {
            const double* found = stage.empty() ? &point->time.median : point->readings.find(stage);
            const double seconds = found != nullptr ? *found : 0;
            const std::string& split = point->setup.word(setting::split);
            trace.data.push_back({row++,
                                  seconds > 0 ? Estimate{.value = seconds, .origin = point->origin}
                                              : Estimate::none("there is no such stage"),
                                  label(point->setup) + (split.empty() || split == "stealing" ? "" : ", " + split)});
        }
        if (std::ranges::any_of(trace.data, [](const Datum& datum) { return datum.y.exists(); }))
            figure.traces.push_back(std::move(trace));
    }
    return figure;
}

Figure shares_figure(const Scene& scene) {
    const auto opened = scene.catalogue.heterogeneous(*scene.entry.series, scene.view);
    const Heterogeneous& subject = *opened;
    const auto machine = subject.hybrid_machine(scene.machine);
    Figure figure{.kind = Figure::Kind::stacked_bars,
                  .title = "Each device's share",
                  .x = {"", "row"},
                  .y = {"Share of the work", "share", Axis::Unit::number, false, {0, 1}}};
    if (!machine) {
        figure.why_empty = no_hybrid;
        return figure;
    }
    const HybridModel& system = subject.system(*machine);
    const Series& series = subject.models().series;
    const auto runs = subject.points(*machine);
    figure.caption = subject.source(*machine) + (runs.empty() ? "" : " Measured shares are those that the runs used.");
    for (int colour = 0; const SoloModel* member : system.members())
        figure.traces.push_back({label(member->setup), Style::bars, colour++});
    const auto add_row = [&](double size, const std::vector<double>& shares, const Estimate& kind) {
        const std::string text =
            fmt::format("{}, {}", series.size_label(size), kind.extrapolated ? "extrapolated" : to_string(kind.origin));
        for (std::size_t m = 0; m < shares.size(); ++m) {
            auto& data = figure.traces[m].data;
            data.push_back({static_cast<double>(data.size()),
                            {.value = shares[m], .origin = kind.origin, .extrapolated = kind.extrapolated},
                            text});
        }
    };
    std::vector<double> sizes;
    for (const Point* run : runs) sizes.push_back(series.size_of(run->problem));
    if (sizes.size() > 8) figure.caption += fmt::format(" Of {} measured sizes, 8 are shown.", sizes.size());
    for (const double size : sizes.empty() ? thinned(scene.sizes, 6) : thinned(sizes, 8)) {
        const HybridPrediction prediction = system.predict(size);
        add_row(size, prediction.shares, prediction.seconds);
        const auto run =
            std::ranges::find(runs, size, [&](const Point* point) { return series.size_of(point->problem); });
        if (run == runs.end()) continue;
        std::vector<double> used;
        for (const Share& share : (*run)->shares) used.push_back(share.fraction);
        add_row(size, used, measured_seconds(**run));
    }
    return figure;
}

Figure time_by_share_figure(const Scene& scene) {
    const auto subject = scene.catalogue.heterogeneous(*scene.entry.series, scene.view);
    const auto machine = subject->hybrid_machine(scene.machine);
    const Series& series = subject->models().series;
    Figure figure{.title = fmt::format("Time against the split at {}", series.size_label(scene.size)),
                  .y = quantity_axis(scene.about(), Quantity::time)};
    if (!machine) {
        figure.why_empty = no_hybrid;
        return figure;
    }
    const HybridModel& system = subject->system(*machine);
    figure.caption = subject->source(*machine);
    const HybridPrediction best = system.predict(scene.size);
    if (!best.seconds.exists()) {
        figure.why_empty = best.seconds.note;
        return figure;
    }
    figure.x = {
        fmt::format("Share of {}", label(system.members().back()->setup)), "share", Axis::Unit::number, false, {0, 1}};
    const auto ideal = system.predict_ideal(scene.size).shares;
    std::set<double> fractions{best.shares.back()};
    for (int step = 0; step <= 200; ++step) fractions.insert(step / 200.0);
    Trace curve{system.label()};
    for (const double fraction : fractions) {
        // The other devices divide the rest as they do at the best split.
        std::vector<double> shares;
        for (const double share : ideal)
            shares.push_back((1 - fraction) *
                             (ideal.back() < 1 ? share / (1 - ideal.back()) : 1.0 / (ideal.size() - 1)));
        shares.back() = fraction;
        curve.data.push_back({fraction, system.predict(scene.size, shares).seconds});
    }
    Trace runs{system.label(), Style::points};
    for (const Point* point : series.points) {
        const bool is_ours =
            series.size_of(point->problem) == scene.size && !point->shares.empty() && system.matches(point->setup);
        if (is_ours && subject->shows_runs())
            runs.data.push_back({point->shares.back().fraction, measured_seconds(*point),
                                 "split " + point->setup.word(setting::split)});
    }
    figure.y.log = std::max(curve.data.front().y.value, curve.data.back().y.value) > 5 * best.seconds.value;
    figure.traces = {curve,
                     runs,
                     {fmt::format("predicted optimum, {:.3g}", best.shares.back()),
                      Style::points,
                      3,
                      {{best.shares.back(), best.seconds}}}};
    return figure;
}

Figure timeline_figure(const Scene& scene) {
    const auto subject = scene.catalogue.heterogeneous(*scene.entry.series, scene.view);
    const auto machine = subject->hybrid_machine(scene.machine);
    const Series& series = subject->models().series;
    std::vector<const Point*> runs;
    std::ranges::copy_if(series.points, std::back_inserter(runs), [](const Point* point) {
        return !point->shares.empty() && !point->shares.front().lanes.empty();
    });
    Figure figure{.kind = Figure::Kind::stacked_bars,
                  .title = "Timeline",
                  .x = {"", "row"},
                  .y = {"Time from the start of the run", "seconds", Axis::Unit::seconds}};
    if (runs.empty()) {
        figure.why_empty = "No two devices have run together yet. Measure or verify a hybrid, such as cpu+cuda:0.";
        return figure;
    }
    const Point& run = *std::ranges::min(runs, {}, [&](const Point* point) {
        return std::tuple(!machine || !subject->system(*machine).matches(point->setup),
                          std::abs(std::log(series.size_of(point->problem) / scene.size)),
                          point->setup.word(setting::split) != "stealing");
    });
    figure.title += fmt::format(" of {} at {}", label(run.setup), series.size_label(series.size_of(run.problem)));
    figure.caption = fmt::format(
        "One {} run of about the median time, split by {}. A GPU's thread works until its results are in host "
        "memory.",
        to_string(run.origin), run.setup.word(setting::split));
    // For each phase, the end of its slowest thread.
    std::vector<std::pair<std::string, double>> ends;
    for (const Share& share : run.shares) {
        for (const LaneTimes& lane : share.lanes) {
            auto phase = std::ranges::find(ends, lane.phase, [](const auto& end) { return end.first; });
            if (phase == ends.end()) phase = ends.emplace(phase, lane.phase, 0);
            phase->second = std::max(phase->second, lane.seconds);
        }
    }
    for (std::size_t phase = 0; phase < ends.size(); ++phase) add_phase_bars(figure, run, phase, ends);
    const double end = ends.back().second;
    figure.y.at_least = {0, end};
    return figure;
}

Figure hybrid_gain_figure(const Scene& scene) {
    const auto opened = scene.catalogue.heterogeneous(*scene.entry.series, scene.view);
    const Heterogeneous& subject = *opened;
    const auto machine = subject.hybrid_machine(scene.machine);
    Figure figure{.title = "Gain over the better device",
                  .x = argument_axis(subject.about(), Quantity::time),
                  .y = {"Speedup over the better device", "gain", Axis::Unit::number, false, {0, 1}},
                  .cursor_x = scene.size};
    if (!machine) {
        figure.why_empty = no_hybrid;
        return figure;
    }
    const HybridModel& system = subject.system(*machine);
    figure.caption = subject.source(*machine) + " Baseline: the faster device alone at the same size.";
    Trace predicted{system.label()};
    for (const double size : subject.about().sizes) {
        const HybridPrediction prediction = system.predict(size);
        Estimate gain = relative_to(prediction.best_solo_seconds, size, prediction.seconds, 1).speedup;
        // The two times share their errors, so the ratio has no interval of its own.
        gain.low = gain.high = NAN;
        predicted.data.push_back({size, gain});
    }
    Trace measured{system.label(), Style::points};
    Trace reduced{"a device was left out", Style::points, 6};
    for (const Point* run : thinned(subject.points(*machine), 200)) {
        std::vector<const Point*> alone;
        for (const SoloModel* member : system.members()) {
            if (const auto same = std::ranges::find(member->points, run->problem, &Point::problem);
                same != member->points.end())
                alone.push_back(*same);
        }
        if (alone.empty()) continue;
        const Point* best = std::ranges::min(alone, {}, [](const Point* point) { return point->time.median; });
        const double size = subject.models().series.size_of(run->problem);
        // A device that was not timed at this size matters only if it might be the better one.
        const auto might_be_better = [&](const SoloModel* member) {
            return std::ranges::count(alone, member->setup, &Point::setup) == 0 &&
                   !(subject.models().seconds(*member, size).value > 2 * best->time.median);
        };
        if (std::ranges::any_of(system.members(), might_be_better)) continue;
        (run->left_out().empty() ? measured : reduced)
            .data.push_back({size, relative_to(measured_seconds(*best), size, measured_seconds(*run), 1).speedup});
    }
    const Estimate one{.value = 1, .origin = Origin::analytic};
    figure.traces = {
        predicted,
        measured,
        reduced,
        {"no gain", Style::guide, 0, {{subject.about().sizes.front(), one}, {subject.about().sizes.back(), one}}}};
    return figure;
}

}  // namespace isoscope
