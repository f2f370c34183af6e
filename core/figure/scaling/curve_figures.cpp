#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/figure/builders.hpp"
#include "core/figure/colours.hpp"

namespace isoscope {
namespace {

using Style = Trace::Style;
constexpr std::size_t most_points = 200;

void add(Figure& figure, std::vector<Trace> more) {
    for (Trace& trace : more) {
        if (!trace.data.empty()) figure.traces.push_back(std::move(trace));
    }
}

std::string argument_text(const Scene& scene, Quantity quantity, double argument) {
    return quantity == Quantity::isoefficiency ? efficiency_label(argument) : scene.about().size_label(argument);
}

bool is_predicted(const Datum& datum) {
    return datum.y.exists() && datum.y.origin == Origin::predicted;
}

std::vector<Trace> series_over_argument(const Scalability& subject, Quantity quantity, std::size_t machine,
                                        const std::string& name, int colour, std::vector<double> arguments = {}) {
    const Machine& info = subject.about().machines[machine];
    Trace line{name, Style::line, colour};
    if (arguments.empty()) arguments = arguments_of(subject, quantity);
    auto values = evaluate(subject, quantity, arguments, machine);
    for (std::size_t i = 0; i < values.size(); ++i)
        line.data.push_back({arguments[i], std::move(values[i]), info.label});
    const auto runs = quantity == Quantity::isoefficiency ? std::vector<Performance>{} : subject.runs(machine);
    // Timed points are simply joined, unless a model fills in sizes that this machine did not run.
    const bool is_joined =
        subject.about().is_observed() && !runs.empty() && std::ranges::none_of(line.data, is_predicted);
    if (is_joined) line.data.clear();
    Trace points{name, is_joined ? Style::joined : Style::points, colour};
    for (const Performance& run : thinned(runs, most_points))
        points.data.push_back({run.size, pick(run, quantity, info.p), info.label});
    return {line, points};
}

std::set<double> drawn_arguments(const Scene& scene, Quantity quantity) {
    if (quantity == Quantity::isoefficiency) {
        std::set<double> targets(usual_efficiencies.begin(), usual_efficiencies.end());
        targets.insert(scene.target);
        return targets;
    }
    std::set<double> sizes(scene.curve_sizes.begin(), scene.curve_sizes.end());
    if (scene.view.has(option::size) && sizes.size() < scene.sizes.size()) sizes.insert(scene.size);
    return sizes;
}

Trace level_guide(const std::string& name, double from, double to, double level) {
    const Estimate value{.value = level, .origin = Origin::analytic};
    return {name, Style::guide, 0, {{from, value}, {to, value}}};
}

/// An efficiency that cannot be reached is said to be so, not just left blank.
std::string unreached(const Figure& figure) {
    std::vector<std::string> parts;
    for (const Trace& trace : figure.traces) {
        const auto missing = [](const Datum& datum) { return !datum.y.exists(); };
        const auto first = std::ranges::find_if(trace.data, missing);
        if (first == trace.data.end()) continue;
        const auto others = std::count_if(first + 1, trace.data.end(), missing);
        parts.push_back(
            fmt::format("{} on {}{}", trace.name, first->label, others > 0 ? fmt::format(" and {} more", others) : ""));
    }
    return parts.empty() ? "" : fmt::format(" Out of reach in this range of sizes: {}.", join(parts, "; "));
}

/// The reason for each curve's first gap.
std::string gaps(const Figure& figure) {
    std::map<std::string, std::set<std::string>> curves;
    for (const Trace& trace : figure.traces) {
        const auto gap = std::ranges::find_if_not(trace.data, &Estimate::exists, &Datum::y);
        if (gap != trace.data.end() && !gap->y.note.empty()) curves[gap->y.note].insert(trace.name);
    }
    std::string words;
    for (const auto& [reason, names] : curves)
        words += fmt::format(" Missing values{}: {}.",
                             names.size() > 2 ? "" : " of " + join({names.begin(), names.end()}, " and "), reason);
    return words;
}

/// Those of the first subject that has any: two systems' names would not be told apart.
void name_configurations(Figure& figure, const std::vector<const Scalability*>& subjects) {
    for (const Scalability* subject : subjects) {
        for (const std::size_t m : subject->ladder()) {
            const Machine& machine = subject->about().machines[m];
            if (!machine.tick.empty()) figure.configurations.push_back({machine.p, machine.tick});
        }
        if (figure.configurations.empty()) continue;
        if (subjects.size() > 1)
            figure.caption += fmt::format(" Named configurations are those of {}.", subject->about().title);
        return;
    }
}

bool has_bound(const Figure& figure) {
    return std::ranges::any_of(figure.traces, [](const Trace& trace) {
        return std::ranges::any_of(trace.data, [](const Datum& datum) { return datum.y.is_bound; });
    });
}

void finish(Figure& figure, const Scene& scene, Quantity quantity, bool with_overlays) {
    figure.caption = provenance(scene.about(), quantity);
    std::set<std::string> said{figure.caption};
    for (const auto& overlay : with_overlays ? scene.overlays : decltype(scene.overlays){}) {
        const std::string text = provenance(overlay->about(), quantity);
        if (said.insert(text).second) figure.caption += fmt::format(" {}: {}", overlay->about().title, text);
    }
    if (quantity != Quantity::isoefficiency) figure.add_caveat(gaps(figure));
    if (has_bound(figure))
        figure.add_caveat(
            " Where the target holds at every known size, the smallest is drawn, dashed, as an upper bound.");
    // Bands around many lines would hide them all.
    if (std::ranges::count(figure.traces, Style::line, &Trace::style) <= 4) return;
    for (Trace& trace : figure.traces) {
        for (Datum& datum : trace.data) {
            if (trace.style == Style::line) datum.y.low = datum.y.high = NAN;
        }
    }
}

void finish_over_p(Figure& figure, const Scene& scene, Quantity quantity, bool with_overlays) {
    finish(figure, scene, quantity, with_overlays);
    const auto& about = scene.about();
    figure.x = p_axis(about);
    for (const auto& overlay : with_overlays && !figure.x.marks.empty() ? scene.overlays : decltype(scene.overlays){})
        std::ranges::copy(p_axis(overlay->about()).marks, std::back_inserter(figure.x.marks));
    if (with_overlays &&
        !std::ranges::all_of(scene.overlays, [](const auto& overlay) { return overlay->about().is_observed(); }))
        figure.x.marks.clear();
    std::set<std::string> units;
    for (const Scalability* subject : scene.compared()) units.insert(subject->about().p_name);
    if (with_overlays) figure.x.label = fmt::format("p ({})", join({units.begin(), units.end()}, ", or "));
    figure.y = quantity_axis(about, quantity);
    figure.cursor_x = about.machines[scene.machine].p;
    name_configurations(figure, with_overlays ? scene.compared() : std::vector{scene.subject.get()});
    if (quantity == Quantity::isoefficiency) figure.add_caveat(unreached(figure));
    if (quantity != Quantity::isoefficiency && !std::ranges::all_of(about.machines, &Machine::on_ladder))
        figure.caption +=
            " Lines follow one system as it grows; points away from them may be other configurations, such as a GPU "
            "alone.";
    if (quantity == Quantity::speedup) {
        figure.x.log = figure.y.log;
        figure.traces.push_back(ideal_speedup(about));
    }
    if (quantity == Quantity::efficiency)
        figure.traces.push_back(level_guide("target", about.machines.front().p, about.machines.back().p, scene.target));
}

void finish_over_argument(Figure& figure, const Scene& scene, Quantity quantity, bool with_overlays) {
    finish(figure, scene, quantity, with_overlays);
    const auto& about = scene.about();
    figure.x = argument_axis(about, quantity);
    figure.y = quantity_axis(about, quantity);
    figure.cursor_x = quantity == Quantity::isoefficiency ? scene.target : scene.size;
    Span drawn;
    for (const Trace& trace : figure.traces) {
        for (const Datum& datum : trace.data) drawn.include(datum.y.exists() ? datum.x : NAN);
    }
    if (quantity == Quantity::efficiency && !drawn.empty())
        figure.traces.push_back(level_guide("target", drawn.low, drawn.high, scene.target));
    if (quantity != Quantity::isoefficiency) return;
    const auto& data = figure.traces.front().data;
    if (const auto first = std::ranges::find_if(data, [](const Datum& datum) { return !datum.y.exists(); });
        first != data.end()) {
        figure.add_caveat(fmt::format(" From E = {:g}: {}.", first->x, first->y.note));
    }
}

}  // namespace

std::vector<Trace> traces_over_p(const Scalability& subject, Quantity quantity, double argument,
                                 const std::string& name, int colour) {
    const auto& machines = subject.about().machines;
    Trace line{name, Style::line, colour};
    for (const std::size_t m : subject.ladder()) {
        Estimate value = evaluate(subject, quantity, {&argument, 1}, m).front();
        // A formula's one processor, and the baseline of measured times, are efficient at any size.
        const bool needs_no_size =
            subject.about().origin == Origin::analytic
                ? m == 0
                : subject.about().has_own_baseline() && machines[m].p == subject.about().baseline_p && !value.exists();
        if (quantity != Quantity::isoefficiency || !needs_no_size)
            line.data.push_back({machines[m].p, std::move(value), machines[m].label});
    }
    if (quantity == Quantity::isoefficiency) return {line};
    if (subject.about().is_observed() && std::ranges::none_of(line.data, is_predicted)) {
        line.style = Style::joined;
        return {line};
    }
    Trace points{name, Style::points, colour};
    for (std::size_t m = 0; m < machines.size(); ++m) {
        for (const Performance& run : subject.runs(m)) {
            if (run.size == argument)
                points.data.push_back({machines[m].p, pick(run, quantity, machines[m].p), machines[m].label});
        }
    }
    return {line, points};
}

Trace ideal_speedup(const Scalability::About& about) {
    Trace ideal{"ideal", Style::guide};
    for (const Machine& machine : about.machines)
        ideal.data.push_back({machine.p, {.value = machine.p / about.baseline_p, .origin = Origin::analytic}});
    return ideal;
}

Figure curves_over_p(const Scene& scene, Quantity quantity) {
    const bool is_iso = quantity == Quantity::isoefficiency;
    const auto drawn = drawn_arguments(scene, quantity);
    Figure figure{.title = quantity == Quantity::time ? "Strong scaling" : name_of(quantity)};
    for (int colour = 0; const double argument : drawn) {
        add(figure,
            traces_over_p(*scene.subject, quantity, argument, argument_text(scene, quantity, argument), colour++));
    }
    finish_over_p(figure, scene, quantity, false);
    if (!is_iso && scene.about().origin != Origin::analytic && drawn.size() < scene.sizes.size())
        figure.caption += " Only some of the sizes that were timed are drawn.";
    return figure;
}

Figure curves_over_size(const Scene& scene, Quantity quantity) {
    const auto& machines = scene.about().machines;
    Figure figure{.title = name_of(quantity)};
    for (int colour = 0; const std::size_t m : scene.curve_machines) {
        add(figure, series_over_argument(*scene.subject, quantity, m, machines[m].label, colour++));
    }
    finish_over_argument(figure, scene, quantity, false);
    if (scene.curve_machines.size() == palette_size && machines.size() > palette_size)
        figure.caption += fmt::format(" Of {} configurations, {} are drawn.", machines.size(), palette_size);
    return figure;
}

Figure required_size_figure(const Scene& scene) {
    const auto& about = scene.about();
    const Machine& chosen = about.machines[scene.machine];
    Figure figure{.title = "Efficiency against size"};
    for (std::size_t m = 0; m < about.machines.size(); ++m) {
        const bool is_among_few = !scene.subject->runs(m).empty() && about.machines[m].p != about.baseline_p &&
                                  std::ranges::count(scene.curve_machines, m) > 0;
        if (m == scene.machine || is_among_few)
            add(figure,
                series_over_argument(*scene.subject, Quantity::efficiency, m, about.machines[m].label,
                                     static_cast<int>(m), m == scene.machine ? scene.sizes_to_answer() : about.sizes));
    }
    for (Trace& trace : figure.traces) {
        for (Datum& datum : trace.data) {
            if (trace.style == Style::line && trace.name != chosen.label) datum.y.low = datum.y.high = NAN;
        }
    }
    finish_over_argument(figure, scene, Quantity::efficiency, false);
    if (about.judged_sizes.empty() || !about.draws_beyond || chosen.p == about.baseline_p) return figure;
    if (const RequiredSize size = scene.subject->required_size_on(scene.target, scene.machine);
        size.exists() && !size.is_bound)
        figure.traces.push_back({chosen.label,
                                 Style::points,
                                 static_cast<int>(scene.machine),
                                 {{size.value,
                                   {.value = scene.target, .origin = size.origin, .extrapolated = size.extrapolated},
                                   "the required size",
                                   "n = " + about_size(size.value, 2)}}});
    return figure;
}

Figure slice_over_p(const Scene& scene, Quantity quantity) {
    const double argument = quantity == Quantity::isoefficiency ? scene.target : scene.size;
    Figure figure{.title = fmt::format("{} at {}", name_of(quantity), argument_text(scene, quantity, argument))};
    for (int colour = 0; const Scalability* subject : scene.compared()) {
        const double own = quantity == Quantity::isoefficiency ? argument : scene.size_of(colour);
        std::string name = scene.overlays.empty() ? argument_text(scene, quantity, argument) : subject->about().title;
        if (own != argument) name += ", at " + subject->about().size_label(own);
        add(figure, traces_over_p(*subject, quantity, own, name, colour++));
    }
    finish_over_p(figure, scene, quantity, true);
    return figure;
}

Figure slice_over_argument(const Scene& scene, Quantity quantity) {
    const Machine& chosen = scene.about().machines[scene.machine];
    Figure figure{.title = fmt::format("{} at p = {}", name_of(quantity), format_size(chosen.p))};
    for (int colour = 0; const Scalability* subject : scene.compared()) {
        const std::size_t machine = subject == scene.subject.get() ? scene.machine : subject->nearest_machine(chosen.p);
        const std::string& label = subject->about().machines[machine].label;
        add(figure, series_over_argument(
                        *subject, quantity, machine,
                        scene.overlays.empty() ? label : subject->about().title + ", " + label, colour++,
                        quantity == Quantity::efficiency && subject == scene.subject.get() ? scene.sizes_to_answer()
                                                                                           : std::vector<double>{}));
    }
    finish_over_argument(figure, scene, quantity, true);
    return figure;
}

}  // namespace isoscope
