#include "core/figure/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/hybrid/forecast.hpp"
#include "core/analysis/scaling/finding_text.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/typeset.hpp"
#include "core/base/version.hpp"
#include "core/figure/causes/cause_sections.hpp"
#include "core/figure/conclusion.hpp"
#include "core/figure/export_plan.hpp"
#include "core/figure/fit/fit_figures.hpp"
#include "core/figure/method.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

Cell percent_cell(double fraction) {
    return std::isnan(fraction) ? Cell{} : Cell{fmt::format("{:.1f}%", 100 * fraction)};
}

Section fits_section(const SoloModels& models) {
    Section section{"Fits",
                    {(models.kind == ModelKind::polynomial
                          ? "Each device's times alone are fitted by a polynomial that minimises relative error."
                          : "Each device's times alone are joined by straight lines.") +
                     std::string(" The error is the mean at points that were left out, one at a time.")}};
    section.table.columns = {
        "device", "points", "sizes", fmt::format("marked G{}/s", models.series.workload().work_unit),
        "degree", "error",  "note"};
    for (const SoloModel& solo : thinned(models.solos, 40)) {
        section.table.rows.push_back(
            {label(solo.setup), std::ssize(solo.points),
             fmt::format("{} to {}", format_size(solo.least_size), format_size(solo.most_size)),
             solo.marked_speed / 1e9, solo.fit.model ? Cell{std::int64_t{solo.fit.degree}} : Cell{},
             percent_cell(solo.fit.cv_error), text_cell(solo.reason)});
    }
    return section;
}

Section hybrid_errors_section(const Heterogeneous& subject) {
    Section section{"Predicted against measured hybrids",
                    {"These are some of the hybrid runs, beside what the model predicts now. The model was not fitted "
                     "to them. The error is the predicted time over the measured time, less 1."}};
    section.table.columns = {"configuration", subject.about().size_name, "predicted", "measured", "error", "note"};
    for (std::size_t m = 0; m < subject.about().machines.size(); ++m) {
        if (subject.system(m).members().size() < 2 || section.table.rows.size() > 60) continue;
        for (const Performance& run : thinned(subject.runs(m), 12)) {
            const Estimate predicted = subject.at(run.size, m).seconds;
            if (!predicted.exists()) continue;
            section.table.rows.push_back(
                {subject.about().machines[m].label, subject.about().size_text(run.size),
                 format_seconds(predicted.value) + (predicted.extrapolated ? " (extrapolated)" : ""),
                 format_seconds(run.seconds.value), percent_cell(predicted.value / run.seconds.value - 1),
                 text_cell(run.seconds.note)});
        }
    }
    return section;
}

Section verification_section(const Snapshot& snapshot, const Series& series) {
    const auto predictions = predictions_in(snapshot, series);
    Section section{"Verified predictions",
                    {"Each prediction was stored before its run. The errors are of the time, without their sign."}};
    section.table.columns = {"model", "points", "median error", "90th percentile", "runs with a device left out"};
    for (const ModelKind kind : {ModelKind::calibrated, ModelKind::polynomial}) {
        const auto reduced = std::ranges::count_if(predictions, [&](const Prediction& one) {
            return one.model == to_string(kind) && one.measured_seconds && !left_out_of(series, one).empty();
        });
        if (const auto [points, middle, high] = accuracy_of(predictions, kind); points > 0)
            section.table.rows.push_back({to_string(kind), static_cast<std::int64_t>(points), percent_cell(middle),
                                          percent_cell(high), reduced});
    }
    return section;
}

Section rank_errors_section(const Scene& scene) {
    const Series& series = *scene.entry.series;
    Section section{"The model against the runs", {"The errors are of the time, without their sign."}};
    section.table.columns = {"costs", "t_c", "t_s", "t_w", "points", "median error", "90th percentile"};
    for (const char* name : {"calibrated", "textbook"}) {
        const RankModel model(scene.catalogue.snapshot(), series, parse_rank_costs(name));
        const auto& textbook = model.textbook();
        if (!textbook) return {section.heading, {model.source()}};
        const bool is_constant = parse_rank_costs(name) == RankCosts::textbook;
        if (!is_constant && model.update_seconds().empty()) continue;
        const auto cost = [&](double seconds) { return Cell{is_constant ? format_seconds(seconds) : "by size"}; };
        const auto [points, middle, high] = accuracy_of(model_errors(model, series));
        section.table.rows.push_back({name, cost(textbook->costs().tc), cost(textbook->costs().ts),
                                      cost(textbook->costs().tw), static_cast<std::int64_t>(points),
                                      percent_cell(middle), percent_cell(high)});
    }
    return section;
}

Section isoefficiency_section(const Scene& timed) {
    const Scene scene = timed.beyond_timings();
    const auto& about = scene.about();
    Section section{fmt::format("Isoefficiency at E = {:g}", scene.target)};
    if (about.timing_model && about.sizes.size() > 1 && timed.about().machines.size() > 1)
        section.paragraphs.push_back(
            fmt::format("The likeliest law is {}, where W is p·T on the fewest processors, and r is the discrepancy by "
                        "which the timings differ "
                        "from the law. Sizes are judged up to {}.",
                        typeset(about.timing_model->formula().text), about_size(about.judged_sizes.back(), 2)));
    section.table.columns = {"configuration", "p", "required " + about.size_name, "low", "high", "origin", "note"};
    for (const std::size_t m : thinned(scene.subject->ladder(), 32)) {
        const Estimate size = evaluate(*scene.subject, Quantity::isoefficiency, {&scene.target, 1}, m).front();
        section.table.rows.push_back(
            {about.machines[m].label, number_cell(about.machines[m].p), number_cell(size.value), number_cell(size.low),
             number_cell(size.high),
             size.exists() ? Cell{to_string(size.origin) + (size.extrapolated ? ", extrapolated" : "")} : Cell{},
             text_cell(size.note)});
    }
    return section;
}

Section points_section(const Snapshot& snapshot) {
    struct Tally {
        std::int64_t used = 0, set_aside = 0, skipped = 0, failed = 0;
        std::optional<double> worst_error;
        std::vector<double> widths;
    };
    std::map<std::pair<std::string, std::string>, Tally> tallies;
    for (const Point& point : snapshot.points) {
        Tally& tally = tallies[{point.system,
                                fmt::format("{}{}, {}", point.problem.workload,
                                            point.setup.device.empty() ? "" : " " + to_string(point.problem.precision),
                                            to_string(point.origin))}];
        ++(point.usable()                    ? tally.used
           : point.status == Status::ok      ? tally.set_aside
           : point.status == Status::skipped ? tally.skipped
                                             : tally.failed);
        if (!point.usable()) continue;
        tally.worst_error = std::max(tally.worst_error, point.readings[reading::error]);
        if (const Summary& own = point.sampled(); !std::isnan(own.low))
            tally.widths.push_back((own.high - own.low) / 2 / own.median);
    }
    Section section{"Points and their errors",
                    {"The numerical error is the largest relative L2 distance from the reference. The timing error is "
                     "half the width of a point's 95% interval, over its time: the median, and the largest."}};
    section.table.columns = {"system", "workload",        "used",         "set aside", "skipped",
                             "failed", "numerical error", "timing error", "largest"};
    for (const auto& [key, tally] : tallies) {
        const bool any = !tally.widths.empty();
        section.table.rows.push_back({key.first, key.second, tally.used, tally.set_aside, tally.skipped, tally.failed,
                                      number_cell(tally.worst_error), percent_cell(any ? median(tally.widths) : NAN),
                                      percent_cell(any ? std::ranges::max(tally.widths) : NAN)});
    }
    return section;
}

/// Adds the named figures that have something to show.
void add_figures(Chapter& chapter, const Scene& scene, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (!find_figure_type(name).is_offered_for(scene.entry, scene.catalogue)) continue;
        if (Figure figure = build_figure(scene, name); figure.why_empty.empty())
            chapter.figures.push_back(std::move(figure));
    }
}

void add_overlays(Chapter& chapter, const Scene& scene) {
    const Scene wider = scene.beyond_timings();
    const double p = wider.about().machines[wider.machine].p;
    Section section{"Overlays"};
    for (const auto& overlay : wider.overlays)
        section.paragraphs.push_back(
            overlay->about().title + ". " +
            typeset(to_text(find(*overlay, scene.target, overlay->nearest_machine(p)), overlay->about())));
    chapter.sections.push_back(section);
    add_figures(chapter, scene, {"isoefficiency-by-p", "efficiency-by-p", "time-by-p", "winner-map"});
}

Chapter chapter_of(const Scene& scene) {
    const Subject& subject = scene.entry;
    const View& view = scene.view;
    Chapter chapter{subject.title, describe_causes(scene)};
    std::ranges::move(describe_subject(scene), std::back_inserter(chapter.sections));
    add_figures(chapter, scene,
                subject.on_counts && subject.device.empty()
                    ? Names{"strong-scaling", "speedup", "required-size", "lost-efficiency", "lost-efficiency-by-size",
                            "traffic", "efficiency-map", "isoefficiency"}
                    : Names{"time", "speedup", "lost-efficiency", "efficiency-surface", "efficiency-map",
                            "isoefficiency", "hybrid-gain", "prediction-error", "model-error"});
    if (!scene.overlays.empty()) add_overlays(chapter, scene);
    if (view.has(option::design_size) || view.has(option::deadline) || view.has(option::price) ||
        view.has(option::power))
        add_figures(chapter, scene, {"design-front"});
    for (const FigureType& type : figure_types()) {
        if (type.is_fit && !subject.has_curves) add_figures(chapter, scene, {type.name});
    }
    return chapter;
}

}  // namespace

std::vector<Section> describe_subject(const Scene& scene) {
    if (!scene.entry.has_curves) return describe_fit(scene);
    const auto& about = scene.about();
    std::vector<Section> sections{
        {"Finding", {typeset(finding(scene))}},
        {"Definitions", {about.source + about.threshold, about.baseline}, thinned(about.formulas, 40)}};
    if (scene.entry.has_device_models) {
        const auto system = scene.catalogue.heterogeneous(*scene.entry.series, scene.view);
        sections.push_back(fits_section(system->models()));
        sections.push_back(verification_section(scene.catalogue.snapshot(), system->models().series));
        sections.push_back(hybrid_errors_section(*system));
        std::erase_if(sections,
                      [](const Section& one) { return !one.table.columns.empty() && one.table.rows.empty(); });
    }
    if (scene.entry.has_rank_model) sections.push_back(rank_errors_section(scene));
    sections.push_back(isoefficiency_section(scene));
    return sections;
}

std::vector<Chapter> build_report(const Catalogue& catalogue, const View& view, const std::string& study_name,
                                  const std::stop_token& stop) {
    const Snapshot& snapshot = catalogue.snapshot();
    std::vector<Chapter> chapters{{"Scalability report: " + study_name}};
    // The Fourier transform on a hypercube says nothing of a user's program.
    const bool has_transforms = snapshot.points.empty() || std::ranges::any_of(snapshot.points, [](const Point& point) {
                                    return !point.setup.device.empty();
                                });
    for (const Subject* subject : exported_subjects(catalogue, view)) {
        if (!view.has(option::subject) && (subject->is_alternative || (subject->built_in && !has_transforms))) continue;
        if (stop.stop_requested()) throw Cancelled();
        const Scene scene(catalogue, view_of(*subject, catalogue, view));
        if (subject->has_curves)
            chapters.front().sections.push_back({.heading = subject->title, .statements = summary_of(scene)});
        chapters.push_back(chapter_of(scene));
    }
    if (const std::string words = left_out_of_export(catalogue, view); !words.empty())
        chapters.front().sections.push_back({"", {words}});
    Chapter& method = chapters.emplace_back(Chapter{"Systems and method", method_sections(snapshot)});
    if (!snapshot.points.empty()) {
        method.sections.insert(method.sections.begin(),
                               {.heading = "Systems", .table = system_table(snapshot.systems)});
        method.sections.push_back(points_section(snapshot));
    }
    method.sections.push_back({"", {fmt::format("Written by Isoscope {}.", version())}});
    if (!snapshot.peaks.empty())
        add_figures(method, Scene(catalogue, view), {"peak-rates", "peak-bandwidths", "roofline"});
    return chapters;
}

std::string to_latex(const std::vector<Section>& sections) {
    std::string text;
    for (const Section& section : sections) {
        text += fmt::format("% {}\n", section.heading);
        for (const Formula& formula : section.formulas) text += fmt::format("\\[ {} \\]\n", formula.latex);
        if (!section.table.rows.empty()) text += to_latex(section.table);
    }
    return text;
}

}  // namespace isoscope
