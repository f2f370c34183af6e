// Weak scaling, and the classical laws fitted to a speedup curve.
#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/scaling/scaling_laws.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/figure/builders.hpp"

namespace isoscope {
namespace {

using Style = Trace::Style;

std::string size_text(const Scene& scene) {
    return scene.about().size_label(scene.size);
}

/// The laws compare times at one size, so a marked speed cannot be their baseline.
Scene against_smallest_machine(Scene scene) {
    if (scene.entry.has_device_models && !scene.view.has(option::baseline))
        scene.subject = rebase(scene.subject, scene.about().machines[scene.subject->ladder().front()].p);
    return scene;
}

std::string weak_caption(const Scene& scene) {
    const auto& about = scene.about();
    return fmt::format("The work grows in proportion to p{}. {} Baseline: {} on its own size.",
                       scene.about().is_observed() ? fmt::format(", to within {:g}%", 100 * weak_work_tolerance) : "",
                       about.source, about.machines[scene.subject->nearest_machine(about.baseline_p)].label);
}

/// Times with no sizes do not say whether the problem grew, and one size on the baseline does not say how its work did.
std::optional<Figure> without_growth(const Scene& scene, const char* title) {
    if (!scene.about().has_known_work && scene.about().sizes.size() > 1)
        return Figure{.title = title,
                      .why_empty =
                          "These times cannot show how the work grows with n. Give it under Work, or with --work, such "
                          "as n or n^3."};
    if (!scene.about().is_observed() || scene.about().sizes.size() > 1) return std::nullopt;
    return Figure{.title = title,
                  .why_empty =
                      "This needs runs whose size grows with p. If a table's did, import it with its column of "
                      "processors as the size too."};
}

Figure over_p(const Scene& scene, std::string title, Axis y, const std::string& explanation) {
    return {.title = std::move(title),
            .caption = explanation + " " + provenance(scene.about(), Quantity::speedup),
            .x = p_axis(scene.about()),
            .y = std::move(y),
            .cursor_x = scene.about().machines[scene.machine].p};
}

Trace weak_series(const Scene& scene, bool as_speedup) {
    const auto& about = scene.about();
    Trace trace{fmt::format("through {} on {}", size_text(scene), about.machines[scene.machine].label)};
    auto steps = weak_scaling(*scene.subject, scene.size, scene.machine);
    const bool is_all_timed = std::ranges::all_of(steps, [&](const WeakStep& step) {
        return !step.efficiency.exists() || step.efficiency.origin == about.origin;
    });
    if (scene.about().is_observed() && is_all_timed) trace.style = Style::joined;
    for (WeakStep& step : steps) {
        const Machine& machine = about.machines[step.machine];
        Estimate& y = step.efficiency;
        for (double* value : {&y.value, &y.low, &y.high}) *value *= as_speedup ? machine.p / about.baseline_p : 1;
        // If any scaled size falls between those that were timed, the series as a whole is no measurement.
        if (scene.about().is_observed() && !is_all_timed) y.origin = Origin::predicted;
        trace.data.push_back({machine.p, y, fmt::format("{}, {}", machine.label, about.size_label(step.size))});
    }
    return trace;
}

struct Law {
    const char* name;
    const char* symbol;
    const char* formula;
    std::optional<double> (*fit)(std::span<const SpeedupAt>);
    double (*speedup)(double, double);
};

/// Fits real runs where there are any, and otherwise the model's curve.
void add_law(Figure& figure, const Scene& scene, const Law& law) {
    const auto& about = scene.about();
    std::vector<SpeedupAt> points;
    std::optional<double> fraction;
    Origin fitted_to = about.origin;
    for (auto trace = figure.traces.rbegin(); trace != figure.traces.rend() && !fraction; ++trace) {
        points.clear();
        for (const Datum& datum : trace->data) {
            if (!datum.y.exists()) continue;
            points.push_back({datum.x / about.baseline_p, datum.y.value});
            fitted_to = datum.y.origin;
        }
        fraction = law.fit(points);
    }
    if (!fraction) {
        figure.why_empty =
            "This needs a time on the baseline and on a larger configuration. Choose another size, or measure more "
            "threads.";
        return;
    }
    Trace fitted{fmt::format("{}, {} = {:.3g}", law.name, law.symbol, *fraction), Style::line, 1};
    for (const double q : geometric_grid(1, std::ranges::max(points, {}, &SpeedupAt::q).q, 48)) {
        if (const double s = law.speedup(*fraction, q); s > 0)
            fitted.data.push_back({q * about.baseline_p, {.value = s}});
    }
    double worst = 0;
    for (const SpeedupAt& point : points) {
        if (point.q >= 1) worst = std::max(worst, std::abs(law.speedup(*fraction, point.q) / point.speedup - 1));
    }
    figure.caption =
        fmt::format("{}, q = p/p₀, fitted to the {} values; it misses them by up to {:.1f}%.{} {}", law.formula,
                    to_string(fitted_to), 100 * worst,
                    *fraction < 0 ? " A negative fraction means superlinear speedup." : "", trim(figure.caption));
    figure.x.log = figure.y.log;
    figure.traces.push_back(fitted);
    figure.traces.push_back(ideal_speedup(about));
}

}  // namespace

Figure weak_scaling_figure(const Scene& scene) {
    if (auto empty = without_growth(scene, "Weak scaling")) return *empty;
    const Scene rebased = against_smallest_machine(scene);
    Figure figure = over_p(rebased, "Weak scaling",
                           {"Weak efficiency T(p₀)/T(p)", "weak_efficiency", Axis::Unit::number, false, {0, 1}}, "");
    figure.caption = weak_caption(rebased);
    figure.traces = {weak_series(rebased, false)};
    return figure;
}

Figure karp_flatt_figure(const Scene& scene) {
    const Scene rebased = against_smallest_machine(scene);
    Figure figure = over_p(rebased, "Karp–Flatt serial fraction at " + size_text(rebased),
                           {"Serial fraction e", "karp_flatt", Axis::Unit::number, false, {0, 0}},
                           "e = (1/S − 1/q)/(1 − 1/q), q = p/p₀. A level e points to serial work, a rising one to "
                           "overhead; below zero is superlinear.");
    for (Trace& trace : traces_over_p(*rebased.subject, Quantity::speedup, rebased.size, size_text(rebased), 0)) {
        for (Datum& datum : trace.data) datum.y = karp_flatt(datum.y, datum.x / rebased.about().baseline_p);
        if (!trace.data.empty()) figure.traces.push_back(std::move(trace));
    }
    return figure;
}

Figure amdahl_figure(const Scene& scene) {
    const Scene rebased = against_smallest_machine(scene);
    Figure figure =
        over_p(rebased, "Amdahl's law at " + size_text(rebased), quantity_axis(rebased.about(), Quantity::speedup), "");
    figure.traces = traces_over_p(*rebased.subject, Quantity::speedup, rebased.size, size_text(rebased), 0);
    add_law(figure, rebased, {"Amdahl", "f", "S = 1/(f + (1 − f)/q)", fit_amdahl, amdahl_speedup});
    return figure;
}

Figure gustafson_figure(const Scene& scene) {
    if (auto empty = without_growth(scene, "Gustafson's law")) return *empty;
    const Scene rebased = against_smallest_machine(scene);
    Figure figure = over_p(rebased, "Gustafson's law", quantity_axis(rebased.about(), Quantity::speedup), "");
    figure.caption = weak_caption(rebased);
    figure.y.label = "Scaled speedup q·T(p₀)/T(p)";
    figure.traces = {weak_series(rebased, true)};
    add_law(figure, rebased, {"Gustafson", "α", "S = q − α·(q − 1)", fit_gustafson, gustafson_speedup});
    return figure;
}

}  // namespace isoscope
