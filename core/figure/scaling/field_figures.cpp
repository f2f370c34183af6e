// Figures of a value over two axes: size or target efficiency, and the ladder of machines.
#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/figure/builders.hpp"

namespace isoscope {
namespace {

Figure frame(const Scene& scene, Quantity quantity, Figure::Kind kind) {
    const auto& about = scene.about();
    Figure figure{.kind = kind, .x = argument_axis(about, quantity), .y = p_axis(about)};
    figure.grid.x = quantity == Quantity::efficiency ? scene.sizes_to_answer() : arguments_of(*scene.subject, quantity);
    for (const std::size_t m : scene.subject->ladder()) {
        const Machine& machine = about.machines[m];
        figure.grid.y.push_back(machine.p);
        figure.grid.row_labels.push_back(machine.label);
        if (!machine.tick.empty())
            figure.y.marks.push_back({machine.p, kind == Figure::Kind::surface
                                                     ? machine.tick
                                                     : fmt::format("{} · {}", machine.tick, format_size(machine.p))});
    }
    figure.cursor_x = quantity == Quantity::isoefficiency ? scene.target : scene.size;
    figure.cursor_y = about.machines[scene.machine].p;
    if (figure.grid.x.size() < 2 || figure.grid.y.size() < 2) {
        figure.why_empty =
            "This needs two or more sizes, on two or more configurations of different speed. Measure more sizes, "
            "threads or devices.";
    }
    return figure;
}

void add_contours(Figure& figure, const Scene& scene, Quantity quantity) {
    const Span values = figure.grid.values();
    const auto levels = heights(figure.grid, figure.z);
    const auto add = [&](double level, const std::string& label, bool emphasised) {
        auto segments = trace_contour(figure.grid, levels, figure.z.position(level));
        if (!segments.empty()) figure.contours.push_back({level, label, emphasised, std::move(segments)});
    };
    const bool has_target = quantity == Quantity::efficiency;
    if (has_target) add(scene.target, fmt::format("{:g}", scene.target), true);
    // Where the interval's ends reach the target lie the edges of the target's band.
    for (const auto end : {&Estimate::low, &Estimate::high}) {
        std::vector<double> ends;
        for (const Estimate& cell : figure.grid.cells)
            ends.push_back(cell.extrapolated ? figure.z.position(cell.*end) : NAN);
        auto segments = trace_contour(figure.grid, ends, figure.z.position(scene.target));
        if (has_target && !segments.empty())
            figure.contours.push_back({scene.target, "95% band", false, std::move(segments)});
    }
    for (const Tick& tick :
         has_target&& values.high < 1.5
             ? std::vector<Tick>{{0.1, "0.1"}, {0.3, "0.3"}, {0.5, "0.5"}, {0.7, "0.7"}, {0.9, "0.9"}}
             : figure.z.ticks(values, 7)) {
        if (tick.value > values.low * (1 + 1e-6) && tick.value < values.high &&
            !(has_target && std::abs(tick.value - scene.target) < 0.03))
            add(tick.value, tick.text, false);
    }
}

Figure field(const Scene& scene, Quantity quantity, Figure::Kind kind) {
    const Scalability& subject = *scene.subject;
    Figure figure = frame(scene, quantity, kind);
    figure.title = name_of(quantity);
    figure.z = quantity_axis(scene.about(), quantity);
    if (scene.view.has(option::z_scale)) figure.z.log = scene.view[option::z_scale] == "log";
    for (const std::size_t m : subject.ladder()) {
        const Machine& machine = scene.about().machines[m];
        for (Estimate& value : evaluate(subject, quantity, figure.grid.x, m)) {
            figure.grid.cells.push_back(std::move(value));
        }
        if (quantity == Quantity::isoefficiency) continue;
        for (const Performance& run : thinned(subject.runs(m), 64)) {
            if (Estimate z = pick(run, quantity, machine.p); z.exists())
                figure.markers.push_back({run.size, machine.p, std::move(z), machine.label});
        }
    }
    if (figure.why_empty.empty()) add_contours(figure, scene, quantity);

    figure.caption = provenance(scene.about(), quantity);
    if (quantity == Quantity::efficiency) figure.caption += " Each contour is an isoefficiency curve.";
    if (scene.about().origin != Origin::analytic)
        figure.caption += " Between configurations the shading is interpolated.";
    const auto& cells = figure.grid.cells;
    if (const auto gap = std::ranges::find_if_not(cells, &Estimate::exists); gap != cells.end()) {
        figure.caption += quantity != Quantity::isoefficiency ? fmt::format(" No value: {}.", gap->note)
                          : scene.about().origin == Origin::analytic
                              ? " No value: no n up to 2⁶⁴ is enough."
                              : " No value: that efficiency is out of reach in this range of sizes.";
    }
    if (std::ranges::any_of(cells, &Estimate::is_bound)) {
        figure.caption +=
            " Where the target holds at every known size, the smallest is drawn, hatched, as an upper bound.";
    }
    return figure;
}

/// A rival's time with at most p. A model has a machine of exactly p, or none.
Estimate time_within(const Scalability& rival, double size, double p) {
    std::optional<std::size_t> largest;
    for (const std::size_t m : rival.ladder()) {
        if (rival.about().machines[m].p <= p * 1.001) largest = m;
    }
    if (!largest) return {};
    if (rival.about().origin == Origin::analytic && rival.about().machines.front().p == 1 &&
        std::exp2(std::round(std::log2(p))) == p && rival.about().machines[*largest].p != p)
        return {};
    return rival.at(size, *largest).seconds;
}

/// The index of the least time, or their count for a tie.
Estimate winner_of(const std::vector<Estimate>& times) {
    const auto best =
        std::ranges::min_element(times, {}, [](const Estimate& time) { return time.exists() ? time.value : INFINITY; });
    if (!best->exists()) return Estimate::none("none of them can run this");
    const auto margin = [](double end, double value) { return std::fmax(std::abs(std::log(end / value)), 1e-9); };
    const auto as_fast = std::ranges::count_if(times, [&](const Estimate& time) {
        return std::log(time.value / best->value) <
               std::hypot(margin(best->high, best->value), margin(time.low, time.value));
    });
    return {.value = static_cast<double>(as_fast > 1 ? std::ssize(times) : best - times.begin()),
            .origin = best->origin,
            .extrapolated = std::ranges::any_of(times, &Estimate::extrapolated),
            .is_best_case = best->is_best_case};
}

/// A real transform would always beat a complex one, and a cube is no rival of a line.
bool has_same_kind(const Subject& a, const Subject& b) {
    if (a.built_in && b.built_in) return is_three_dimensional(*a.built_in) == is_three_dimensional(*b.built_in);
    if (a.is_program || b.is_program)
        return a.suits(b) && (a.counted != nullptr || a.series->problem.workload == b.series->problem.workload);
    return a.series == nullptr || b.series == nullptr ||
           (a.series->problem.transform == b.series->problem.transform &&
            a.series->problem.proportions == b.series->problem.proportions);
}

}  // namespace

Figure heat_map(const Scene& scene, Quantity quantity) {
    return field(scene, quantity, Figure::Kind::map);
}

Figure surface(const Scene& scene, Quantity quantity) {
    Figure figure = field(scene, quantity, Figure::Kind::surface);
    // From the side where each surface is low, so that its crest hides nothing.
    figure.camera.azimuth = quantity == Quantity::efficiency ? -130 : -40;
    return figure;
}

Figure winner_map(const Scene& scene) {
    constexpr std::size_t most_rivals = 6;
    auto rivals = scene.entries;
    for (const Subject& other : scene.catalogue.subjects()) {
        const bool alike = other.sources() == scene.entry.sources() && other.problem_key == scene.entry.problem_key &&
                           has_same_kind(other, scene.entry);
        if (scene.overlays.empty() && alike && &other != &scene.entry && rivals.size() <= most_rivals)
            rivals.push_back(&other);
    }
    const auto opened = open_together(scene.catalogue, rivals, scene.view, scene.stop);

    Figure figure = frame(scene, Quantity::time, Figure::Kind::regions);
    figure.title = "Which is fastest";
    figure.z.column = "winner";
    if (opened.size() < 2)
        figure.why_empty = "There is nothing to compare with. Tick another model, system or study under Overlay.";
    std::vector<std::string> sources;
    for (const auto& rival : opened) {
        figure.regions.push_back(rival->about().title);
        const auto says_it = [&](const std::string& said) { return said.starts_with(rival->about().source); };
        if (std::ranges::none_of(sources, says_it)) sources.push_back(rival->about().source);
    }
    figure.caption = fmt::format(
        "The least time among: {}. Each uses its largest configuration within p. It is a tie where the 95% intervals "
        "cannot tell the best from another. {}",
        join(figure.regions, "; "), join(sources, " "));
    figure.regions.emplace_back("tie");

    for (const double p : figure.grid.y) {
        for (const double size : figure.grid.x) {
            std::vector<Estimate> times;
            for (const auto& rival : opened) times.push_back(time_within(*rival, size, p));
            figure.grid.cells.push_back(winner_of(times));
        }
    }
    return figure;
}

}  // namespace isoscope
