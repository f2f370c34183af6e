#include "core/figure/figure_types.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/figure/builders.hpp"
#include "core/figure/causes/cause_figures.hpp"
#include "core/figure/colours.hpp"
#include "core/figure/design/design_figures.hpp"
#include "core/figure/devices/device_figures.hpp"
#include "core/figure/fit/fit_figures.hpp"
#include "core/figure/gather/gather_figures.hpp"
#include "core/figure/ranks/rank_figures.hpp"

namespace isoscope {
namespace {

constexpr Need needs_devices{[](const Subject& subject) { return subject.has_device_models; },
                             "This figure needs measured devices. Open or measure a study, and choose a subject whose "
                             "name ends in 'all devices'."};
constexpr Need needs_runs{[](const Subject& subject) { return subject.series != nullptr && subject.has_curves; },
                          needs_devices.otherwise};
constexpr Need needs_ranks{
    [](const Subject& subject) { return subject.has_rank_model; },
    "This figure needs a transform that ran on ranks. Choose a subject whose name ends in 'model and runs'."};
constexpr Need needs_messages{[](const Subject& subject) { return subject.has_rank_model || subject.built_in; },
                              needs_ranks.otherwise};
constexpr Need needs_causes{
    [](const Subject& subject) { return subject.has_causes; },
    "This figure needs a program that was run with \"Explain\" ticked, or a transform on ranks."};
constexpr Need needs_counts{[](const Subject& subject) { return subject.counted != nullptr; },
                            "This figure needs an explained MPI program. Choose a subject that puts it on a network."};
constexpr Need needs_model{[](const Subject& subject) { return subject.on_counts != nullptr; },
                           "This figure needs timings on equal processors, or a program on a network."};
constexpr Need needs_points{[](const Subject& subject) { return subject.series != nullptr; },
                            "A fit needs points. Measure or import some, and choose them as the subject."};

std::function<Figure(const Scene&)> of(Figure (*builder)(const Scene&, Quantity), Quantity quantity) {
    return [=](const Scene& scene) { return builder(scene, quantity); };
}

/// For the figures that go on beyond the processors that were timed.
std::function<Figure(const Scene&)> wide(Figure (*builder)(const Scene&, Quantity), Quantity quantity) {
    return [=](const Scene& scene) { return builder(scene.beyond_timings(), quantity); };
}

void add_quantity(std::vector<FigureType>& types, Quantity quantity, const std::string& meaning) {
    const std::string group = name_of(quantity);
    const std::string name = lower(group);
    const bool required = quantity == Quantity::isoefficiency;
    types.push_back({name + "-surface", group, "Surface", meaning, wide(surface, quantity)});
    types.push_back({name + "-map", group, "Heat map", meaning, wide(heat_map, quantity)});
    types.push_back({name, group, "Curves", meaning,
                     required ? wide(curves_over_p, quantity)
                              : of(quantity == Quantity::efficiency ? curves_over_size : curves_over_p, quantity)});
    types.push_back({name + (required ? "-by-efficiency" : "-by-size"),
                     group,
                     "Slice at one p",
                     meaning,
                     wide(slice_over_argument, quantity),
                     {},
                     true});
    types.push_back({name + "-by-p",
                     group,
                     required ? "Slice at the target" : "Slice at one size",
                     meaning,
                     wide(slice_over_p, quantity),
                     {},
                     true});
}

std::vector<FigureType> all_types() {
    std::vector<FigureType> types{
        {"time", "Time", "Times and fits", "Time against size, with each device's fitted curve",
         of(curves_over_size, Quantity::time)},
        {"time-by-size",
         "Time",
         "Slice at one p",
         "Time against size, with the overlays",
         wide(slice_over_argument, Quantity::time),
         {},
         true},
        {"time-by-p",
         "Time",
         "Slice at one size",
         "Time against p, with the overlays",
         wide(slice_over_p, Quantity::time),
         {},
         true},
        {"winner-map", "Time", "Which is fastest", "Which algorithm or system takes the least time, over size and p",
         winner_map},
        {"overhead", "Time", "Overhead", "All processors' time that is not useful work: p·T − W, term by term",
         overhead_figure},
        {"stages", "Time", "Time by stage", "Planning, transfers, computation and communication, timed apart",
         stages_figure, &needs_runs},
        {"shares", "Hybrid", "Each device's share", "The best split, beside the split that was run", shares_figure,
         &needs_devices},
        {"hybrid-gain", "Hybrid", "Gain over one device", "The better device's time alone, over the hybrid's",
         hybrid_gain_figure, &needs_devices},
    };
    const auto add_hybrid = [&](const char* name, const char* label, const char* meaning,
                                Figure (*build)(const Scene&)) {
        types.push_back({name, "Hybrid", label, meaning, build, &needs_devices});
    };
    add_hybrid("time-by-share", "Time against the split", "Time against the last device's share, with the optimum",
               time_by_share_figure);
    add_hybrid("timeline", "Timeline", "What each thread did in one run", timeline_figure);
    add_hybrid("predicted-against-measured", "Predicted and measured", "Verified predictions, with a 5% band",
               predicted_figure);
    add_hybrid("prediction-error", "Error of predictions", "How far each verified prediction was off",
               prediction_error_figure);
    add_hybrid("design-front", "Designs", "The systems that hold the target efficiency, and the Pareto front",
               design_front_figure);
    add_hybrid("equal-speed", "Beside a hypercube", "Efficiency beside a hypercube of the same total speed",
               equal_speed_figure);
    types.insert(types.end(), {
                                  {"exchanges", "Ranks", "Exchanges", "Which ranks exchange in one stage",
                                   exchanges_figure, &needs_messages},
                                  {"model-error", "Ranks", "Error of the model", "How far the model is from each run",
                                   model_error_figure, &needs_ranks},
                                  {"message-cost", "Ranks", "Time of an exchange",
                                   "The exchanges that t_s and t_w are fitted to", message_cost_figure, &needs_ranks},
                                  {"update-cost", "Ranks", "Time of an update",
                                   "The local stages that t_c is fitted to", update_cost_figure, &needs_ranks},
                              });
    types.insert(
        types.end(),
        {{"lost-efficiency", "Causes", "Causes over p",
          "What the time goes to at one size: work, and each cause of loss", causes_over_p_figure, &needs_causes},
         {"lost-efficiency-by-size", "Causes", "Causes over the size",
          "What the time goes to on one count of processors", causes_over_size_figure, &needs_causes},
         {"traffic", "Causes", "Traffic between ranks", "The bytes that each rank sent to each other", traffic_figure,
          &needs_counts}});
    add_quantity(types, Quantity::speedup, "Speedup: the baseline's time over this machine's, on the same problem");
    add_quantity(types, Quantity::efficiency, "Efficiency: the part of the machine's speed that goes into useful work");
    types.push_back({"required-size", "Efficiency", "Up to the required size",
                     "Efficiency against size, as far as the size that holds the target",
                     [](const Scene& scene) { return required_size_figure(scene.beyond_timings()); }, &needs_model});
    add_quantity(types, Quantity::isoefficiency,
                 "Isoefficiency: the smallest problem from which efficiency stays at or above a target");
    types.insert(types.end(),
                 {
                     {"strong-scaling", "Scaling laws", "Strong scaling", "Time against p, for problems of fixed size",
                      of(curves_over_p, Quantity::time)},
                     {"weak-scaling", "Scaling laws", "Weak scaling",
                      "Efficiency when the work grows in proportion to p", weak_scaling_figure},
                     {"karp-flatt", "Scaling laws", "Karp–Flatt", "The serial fraction that would explain each speedup",
                      karp_flatt_figure},
                     {"amdahl", "Scaling laws", "Amdahl",
                      "The one serial fraction that best fits a fixed problem's speedup", amdahl_figure},
                     {"gustafson", "Scaling laws", "Gustafson",
                      "The one serial fraction that best fits a growing problem's speedup", gustafson_figure},
                 });
    const auto add_fit = [&](const char* name, const char* label, const char* meaning, Figure (*build)(const Scene&)) {
        types.push_back({name, "Fit", label, meaning, build, &needs_points, false, true});
    };
    add_fit("what-if", "Fitted model", "A fitted model along one input, through the what-if point", what_if_figure);
    add_fit("predicted-against-actual", "Predicted and actual", "Held-out points against their predictions",
            actual_figure);
    add_fit("residuals", "Residuals", "The errors at held-out points", residuals_figure);
    add_fit("q-q", "Q–Q plot", "Whether the errors at held-out points are normal", quantiles_figure);
    const auto add_general = [&](const char* name, const char* group, const char* label, const char* meaning,
                                 Figure (*build)(const Scene&)) {
        types.push_back(
            {.name = name, .group = group, .label = label, .meaning = meaning, .build = build, .is_general = true});
    };
    add_general("peak-rates", "Devices", "Peak rates", "Arithmetic and functions at their best", peak_rates_figure);
    add_general("peak-bandwidths", "Devices", "Peak bandwidths", "Memory and transfers at their best",
                peak_bandwidths_figure);
    add_general("transfers", "Devices", "Transfers", "Uploads and downloads by size", transfers_figure);
    add_general("widths", "Devices", "Vector widths", "Arithmetic by the width of its vectors", widths_figure);
    add_general("roofline", "Devices", "Roofline", "The workloads under the peaks", roofline_figure);
    types.push_back({"overtaking", "Devices", "Which is faster", "The size at which one device overtakes another",
                     overtaking_figure, &needs_devices});
    types.push_back({"per-dollar", "Devices", "Per dollar", "Rates over the prices that you enter", per_dollar_figure,
                     &needs_devices});
    types.push_back(
        {"per-watt", "Devices", "Per watt", "Rates over the power that you enter", per_watt_figure, &needs_devices});
    for (FigureType& type : types) {
        type.compares_devices = type.group == "Devices";
        type.needs_sizes = type.group == "Isoefficiency" ||
                           contains_any(type.name, {"-surface", "-map", "-size", "weak-scaling", "gustafson"});
    }
    add_general("gather-flow", "Gather", "Flow", "Where the data goes, and the bottleneck", gather_flow_figure);
    add_general("gather-schedule", "Gather", "Schedule", "Who sends to whom, and when", gather_schedule_figure);
    add_general("gather-times", "Gather", "Times", "The bound and the schedules, beside the usual ways to gather",
                gather_times_figure);
    return types;
}

void explain_emptiness(Figure& figure) {
    std::vector<const Estimate*> values;
    for (const Estimate& cell : figure.grid.cells) values.push_back(&cell);
    for (const Trace& trace : figure.traces) {
        for (const Datum& datum : trace.data) {
            if (trace.style != Trace::Style::guide) values.push_back(&datum.y);
        }
    }
    if (!figure.why_empty.empty() || !figure.diagram.nodes.empty() || !figure.gantt.bars.empty() ||
        std::ranges::any_of(values, &Estimate::exists))
        return;
    const auto explained =
        std::find_if(values.rbegin(), values.rend(), [](const Estimate* value) { return !value->note.empty(); });
    figure.why_empty = explained == values.rend() ? "Nothing is measured here yet."
                                                  : fmt::format("There is nothing to draw: {}.", (*explained)->note);
}

std::string what_it_needs(const FigureType& type, const Subject& subject) {
    if (!subject.has_curves)
        return "More than a size and a count of processors changes among these points. Model them under Models, Fit.";
    return type.need->otherwise;
}

void apply_edits(Figure& figure, const View& view) {
    if (view.has(option::title)) figure.title = view[option::title];
    const bool is_curves = figure.kind == Figure::Kind::curves;
    for (const auto& [label, axis] :
         {std::pair{&option::x_label, &figure.x}, {&option::y_label, &figure.y}, {&option::z_label, &figure.z}}) {
        if (view.has(*label)) axis->label = view[*label];
    }
    if (view.has(option::x_scale) && is_curves) figure.x.log = view[option::x_scale] == "log";
    if (view.has(option::y_scale) && (is_curves || figure.kind == Figure::Kind::bars))
        figure.y.log = view[option::y_scale] == "log";
    figure.x.zoom = view[option::x_range];
    figure.y.zoom = view[option::y_range];
    const auto has_no_logarithm = [](const Trace& trace) {
        return std::ranges::any_of(trace.data, [](const Datum& datum) { return datum.y.value <= 0; });
    };
    if (figure.y.log && std::ranges::any_of(figure.traces, has_no_logarithm))
        figure.caption += " Values of zero or less cannot be shown on the logarithmic axis.";
    for (const std::string& entry : view[option::hide]) figure.hidden.insert(entry);
    figure.renamings = view[option::legend];
    figure.camera = {view.has(option::azimuth) ? view[option::azimuth] : figure.camera.azimuth, view[option::elevation],
                     view[option::zoom]};
}

}  // namespace

bool FigureType::applies_to(const Subject& subject) const {
    return need != nullptr ? need->is_met(subject) : is_general || subject.has_curves;
}

bool FigureType::is_offered_for(const Subject& subject, const Catalogue& catalogue) const {
    if (compares_devices && is_general) return !catalogue.snapshot().peaks.empty();
    if (is_general) return subject.has_several_devices || subject.built_in;
    if (!applies_to(subject) || subject.series == nullptr || !subject.is_only_points()) return applies_to(subject);
    const auto& points = subject.series->points;
    if (name == "stages")
        return std::ranges::any_of(points, [](const Point* point) {
            return std::ranges::any_of(point->readings, [](const auto& entry) {
                const Reading* declared = find_reading(entry.first);
                return declared == nullptr || !declared->stage.empty();
            });
        });
    const bool has_sizes =
        std::ranges::any_of(points, [&](const Point* point) { return point->problem != points.front()->problem; });
    return has_sizes || !needs_sizes;
}

const std::vector<FigureType>& figure_types() {
    static const std::vector<FigureType> types = all_types();
    return types;
}

const FigureType& find_figure_type(const std::string& name) {
    std::vector<std::string> names;
    for (const FigureType& type : figure_types()) names.push_back(type.name);
    return *std::ranges::find(figure_types(), one_of(name, names, "figure"), &FigureType::name);
}

Figure build_figure(const Scene& scene, const std::string& name) {
    const FigureType& type = find_figure_type(name);
    Figure figure = type.applies_to(scene.entry)
                        ? type.build(scene)
                        : Figure{.title = type.label, .why_empty = what_it_needs(type, scene.entry)};
    figure.name = type.name;
    const bool compares = figure.kind == Figure::Kind::regions || (type.is_slice && !scene.overlays.empty());
    // Only the figures that any subject has are drawn from the subject with its gather.
    const std::string& plain_title = scene.about().title_without_gather;
    const bool has_gather = !plain_title.empty() && type.need == nullptr;
    if (!compares && !type.is_general)
        figure.title += " — " + (has_gather || plain_title.empty() ? scene.about().title : plain_title);
    if (scene.view[option::gather] != GatherMode::off && !type.is_general && !has_gather)
        figure.caption = "The gather is not included here. " + figure.caption;
    if (!scene.entry.is_analytic() && !type.is_general) {
        if (const std::string& warning = scene.entry.series->warning; !warning.empty())
            figure.caption = warning + ". " + figure.caption;
    }
    explain_emptiness(figure);
    if (figure.why_empty.empty()) keep_colours(figure, scene, type.compares_devices);
    apply_edits(figure, scene.view.of_figure(type.name));
    return figure;
}

}  // namespace isoscope
