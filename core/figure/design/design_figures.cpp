#include "core/figure/design/design_figures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/scaling/hypercube_scalability.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {

using Style = Trace::Style;

std::vector<const Series*> design_series(const Catalogue& catalogue, const Subject& subject) {
    std::vector found{subject.series};
    for (const Series& other : catalogue.all_series()) {
        if (other.system != subject.series->system && solve_the_same(other, *subject.series)) found.push_back(&other);
    }
    return found;
}

std::vector<Candidate> design_candidates(const Scene& scene) {
    const View& view = scene.view;
    std::vector<const SoloModels*> catalogue;
    for (const Series* series : design_series(scene.catalogue, scene.entry))
        catalogue.push_back(scene.catalogue.models(*series, view).get());
    const auto given = [&](const Option<double>& limit) {
        return view.has(limit) ? std::optional(view[limit]) : std::nullopt;
    };
    return design(catalogue, {scene.target,
                              view[option::efficiency_kind],
                              given(option::design_size),
                              given(option::deadline),
                              static_cast<int>(view[option::most_gpus]),
                              parse_device_costs(view[option::price], "price"),
                              parse_device_costs(view[option::power], "power"),
                              view[option::from],
                              {view[option::cpu_speed], view[option::gpu_speed]},
                              view[option::with_peaks] ? bound_models(scene.catalogue.snapshot(), catalogue)
                                                       : std::vector<BoundModel>{},
                              view[option::whole_devices]});
}

Figure design_front_figure(const Scene& scene) {
    const View& view = scene.view;
    Figure figure{.title = fmt::format("Systems that hold E = {:g}", scene.target)};
    std::vector<Candidate> candidates;
    try {
        candidates = design_candidates(scene);
    } catch (const InputError& error) {
        figure.why_empty = fmt::format("There is no design: {}.", error.what());
        return figure;
    }
    const bool by_time = view.has(option::design_size);
    // With neither a size nor a deadline, what a price buys is speed.
    const auto cost = view.has(option::price)   ? &Candidate::price
                      : view.has(option::power) ? &Candidate::watts
                                                : &Candidate::p;
    const bool by_speed = !by_time && !view.has(option::deadline) && cost != &Candidate::p;
    figure.x = cost == &Candidate::p
                   ? p_axis(scene.about())
                   : Axis{view.has(option::price) ? "Price" : "Power (W)", view.has(option::price) ? "price" : "watts"};
    figure.y = by_speed ? p_axis(scene.about())
                        : quantity_axis(scene.about(), by_time ? Quantity::time : Quantity::isoefficiency);
    if (by_time) figure.title += fmt::format(" at {}", scene.about().size_label(view[option::design_size]));
    if (view.has(option::deadline)) figure.title += " within " + format_seconds(view[option::deadline]);
    if (!by_time && view.has(option::deadline))
        figure.y.label =
            fmt::format("Largest {} within {}", scene.about().size_name, format_seconds(view[option::deadline]));
    figure.caption =
        "Systems are predicted from their devices' times alone, and overruled by the study's own runs of them. Each "
        "further GPU has a link of its own, to the one host memory. " +
        definition(view[option::efficiency_kind]);

    if (view[option::cpu_speed] != 1 || view[option::gpu_speed] != 1)
        figure.caption += fmt::format(" What if: CPU speed ×{:.3g}, GPU speed ×{:.3g}.", view[option::cpu_speed],
                                      view[option::gpu_speed]);
    figure.traces = {
        {"falls short", Style::points, 6},
        {"holds", Style::points, 0},
        {"Pareto front", view.has(option::price) && view.has(option::power) ? Style::points : Style::joined, 1},
        {"may hold: its time is a lower bound", Style::points, 3}};
    std::ranges::stable_sort(candidates, {}, cost);
    for (const Candidate& one : candidates) {
        if (!one.seconds.exists()) continue;
        const Estimate merit{.value = by_speed  ? one.p
                                      : by_time ? one.seconds.value
                                                : one.size,
                             .note = one.efficiency.extrapolated ? "extrapolated"
                                     : one.run                   ? "as it ran"
                                                                 : ""};
        figure.traces[one.on_pareto_front ? 2
                      : one.holds()       ? 1
                      : one.may_hold()    ? 3
                                          : 0]
            .data.push_back({one.*cost, merit, one.label});
    }
    std::erase_if(figure.traces, [](const Trace& trace) { return trace.data.empty(); });
    if (figure.traces.empty()) figure.why_empty = fmt::format("No system holds that: {}.", candidates.back().objection);
    return figure;
}

Figure equal_speed_figure(const Scene& scene) {
    const auto subject = scene.catalogue.heterogeneous(*scene.entry.series, scene.view);
    const std::size_t machine = subject->nearest_machine(scene.about().machines[scene.machine].p);
    const HybridModel& system = subject->system(machine);
    const Series& series = subject->models().series;
    Figure figure{.title = "Beside a hypercube of equal speed",
                  .x = argument_axis(subject->about(), Quantity::time),
                  .y = quantity_axis(subject->about(), Quantity::efficiency),
                  .cursor_x = scene.size};
    const bool is_direct = series.problem.workload == "dft";
    if (!is_direct && series.problem.workload != "fft") {
        figure.why_empty = "The hypercube's models are of Fourier transforms. Choose a subject of fft or dft.";
        return figure;
    }
    const double p = std::exp2(std::max(0.0, std::round(std::log2(system.p()))));
    const MppKind kind = is_direct                                                             ? MppKind::direct
                         : series.shares_transform() && series.problem.proportions.size() == 3 ? MppKind::pencil
                                                                                               : MppKind::cube;
    MppCosts costs = hypercube_costs(scene.catalogue, kind, &scene.entry, scene.view).constants;
    costs.tc = series.problem.work_factor() * update_operations(kind) * p / system.marked_speed();
    const MppModel cube(kind, costs);
    const Series single = series_of("", {{series.problem.workload}});

    Trace predicted{system.label()};
    Trace runs{system.label(), Style::points};
    Trace modelled{fmt::format("hypercube of {} processors, analytic", format_size(p)), Style::line, 1};
    for (const double size : subject->about().sizes) {
        predicted.data.push_back({size, subject->at(size, machine).efficiency});
        const double log2_n = std::log2(single.size_with_work(series.work(size) / series.problem.work_factor()));
        const std::string objection = cube.objection(log2_n, p);
        modelled.data.push_back(
            {size, objection.empty() ? Estimate{.value = cube.run(log2_n, p).efficiency, .origin = Origin::analytic}
                                     : Estimate::none(objection)});
    }
    for (const Performance& run : thinned(subject->runs(machine), 200)) runs.data.push_back({run.size, run.efficiency});
    figure.traces = {predicted, runs, modelled};
    figure.caption = fmt::format(
        "Both have {:.5g} GFLOP/s in all. The hypercube runs one transform of equal work, with t_c = {}, t_s = {}, t_w "
        "= {}. {} {}",
        system.marked_speed() / 1e9, format_seconds(costs.tc), format_seconds(costs.ts), format_seconds(costs.tw),
        subject->about().source, definition(scene.view[option::efficiency_kind]));
    return figure;
}

}  // namespace isoscope
