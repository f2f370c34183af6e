#include "core/figure/method.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/causes/causes_text.hpp"
#include "core/base/thinned.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

Section method_of_workloads() {
    return {"Method of Isoscope's own workloads",
            {"A time is the median wall-clock time of one run, from host memory to host memory, with warm caches and "
             "with planning left out. Each point is visited several times, spread through its sweep, and set up afresh "
             "each time. Its time is the median of the visits' medians. Its 95% interval comes from the differences "
             "between three or more visits, and says what an independent study would find. Short runs are repeated "
             "until a sample lasts a millisecond. A visit in which other programs took the cores is taken again.",
             "The input is random. Outside the timed region, each point's output is compared with an independent "
             "reference, and fails if its error passes the workload's tolerance: for Fourier transforms, a relative L2 "
             "error of 1e-5 in f32 and 1e-12 in f64. "
             "Points that the user excluded, that had more threads or ranks than cores, or whose planning was cut "
             "short, are set aside."}};
}

/// A report is for other readers, so it shows the values of OpenMP's variables only.
std::string command_words(const Program& program) {
    Names words;
    std::ranges::transform(program.words, std::back_inserter(words), [](const std::string& word) {
        return contains_any(word, {" "}) ? shell_quote(word) : word;
    });
    std::string text = "The command was: " + join(words, " ");
    Names variables = program.inherited;
    for (const std::string& entry : program.environment)
        variables.push_back(entry.starts_with("OMP_") ? entry : entry.substr(0, entry.find('=')));
    if (!variables.empty()) text += ", with the variables " + join(variables, ", ");
    for (const auto& [when, command] :
         {std::pair{"Once for each size", program.prepare}, {"Before every run", program.before}}) {
        if (!command.empty()) text += fmt::format(". {}, this ran untimed: {}", when, command);
    }
    return text + ".";
}

std::string timing_words(const Program& program, const PointList& points) {
    Span visits;
    for (const Point* point : points)
        visits.include(point->visit_medians.empty() ? NAN : static_cast<double>(point->visit_medians.size()));
    std::string text =
        program.time_from.empty()
            ? "A time is the wall-clock time from the program's start to its exit."
            : fmt::format("A time is the one that the program {}, found by the pattern {}.",
                          program.time_file.empty() ? "printed" : "wrote to " + program.time_file, program.time_from);
    if (!visits.empty())
        text += fmt::format(" Each point had {} visits, in passes through the sweep, after one untimed run.",
                            visits.low == visits.high ? fmt::format("{}", visits.low)
                                                      : fmt::format("{} to {}", visits.low, visits.high));
    text +=
        " A point's time is the median of its visits' medians, and its 95% interval comes from the differences between "
        "three or more visits.";
    return text + (program.expect.empty() ? " The program's results were not checked, apart from its exit status."
                                          : fmt::format(" Every run's output had to match {}.", program.expect));
}

std::string placement_words(const PointList& points) {
    const auto count = [&](const Reading& reading, double above) {
        return std::ranges::count_if(points, [&](const Point* point) { return point->readings[reading] > above; });
    };
    const auto placed = count(reading::placed_cores, 0);
    if (placed == 0) return "The study does not record where the threads and ranks ran.";
    double nodes = 1;
    for (const Point* point : points) nodes = std::max(nodes, point->readings[reading::placed_nodes].value_or(1));
    std::string text = fmt::format("It ran on {}, with a physical core for each thread.",
                                   nodes > 1 ? fmt::format("up to {} nodes", nodes) : "one node");
    if (const auto bound = count(reading::bound_threads, 0); bound > 0)
        text +=
            fmt::format(" OpenMP's threads were bound to their cores at {} of the {} points.", bound, points.size());
    if (const auto shared = std::ranges::count(points, true, &Point::oversubscribed); shared > 0)
        text +=
            fmt::format(" At {} points, threads or ranks had to share cores, so no time of theirs is used.", shared);
    return text;
}

void add_program_method(std::vector<Section>& sections, const Snapshot& study, const std::string& name,
                        const Program& program) {
    PointList points = pointers_to(study.points);
    std::erase_if(points, [&](const Point* point) {
        return point->problem.workload != name || point->origin != Origin::measured;
    });
    if (points.empty()) return;
    Section method{"Method of " + name,
                   {command_words(program), timing_words(program, points), placement_words(points)}};
    const auto explained =
        std::ranges::count_if(points, [](const Point* point) { return point->explanation != nullptr; });
    if (explained > 0)
        method.paragraphs.push_back(fmt::format(
            "{} points also ran with a probe, apart from the timed runs, for the causes of lost time.", explained));
    Section failures{.heading = "Points of " + name + " that failed or were skipped",
                     .table = {.columns = {"point", "status", "reason"}}};
    for (const Point* point : points) {
        if (point->status != Status::ok)
            failures.table.rows.push_back({describe(point->problem, point->setup), to_string(point->status),
                                           point->reason.substr(0, point->reason.find('\n'))});
    }
    if (failures.table.rows.empty()) method.paragraphs.emplace_back("No point failed.");
    failures.table.rows = thinned(failures.table.rows, 40);
    Section verified{.heading = "Predictions for " + name + " that were then run",
                     .table = {.columns = {"point", "predicted", "measured", "error"}}};
    for (const Prediction& one : study.predictions) {
        if (one.problem.workload == name && one.measured_seconds)
            verified.table.rows.push_back({describe(one.problem, one.setup), format_seconds(one.seconds),
                                           format_seconds(*one.measured_seconds),
                                           fmt::format("{:+.1f}%", 100 * one.error())});
    }
    sections.push_back(std::move(method));
    for (Section* section : {&failures, &verified}) {
        if (!section->table.rows.empty()) sections.push_back(std::move(*section));
    }
}

}  // namespace

std::vector<Section> method_sections(const Snapshot& study) {
    std::vector<Section> sections;
    const auto has = [&](Origin origin) {
        return std::ranges::any_of(study.points, [&](const Point& point) {
            return point.origin == origin && (origin != Origin::measured || !point.setup.device.empty());
        });
    };
    if (has(Origin::measured)) sections.push_back(method_of_workloads());
    for (const auto& [name, program] : study.programs) add_program_method(sections, study, name, program);
    if (has(Origin::imported))
        sections.push_back(
            {"Method of the imported points",
             {"These times were read from files, and Isoscope does not know how they were taken. Rows that agree in "
              "every setting count as independent runs of one point, and their median is its time."}});
    if (has(Origin::simulated))
        sections.push_back(
            {"Method of the simulated points", {"These times come from a simulation, and were never measured."}});
    return sections;
}

}  // namespace isoscope
