#include "app/cli/input_file.hpp"

#include <fmt/format.h>

#include "core/analysis/study_table.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/study/formats/formats.hpp"
#include "core/study/formats/rank_results.hpp"

namespace isoscope {

void add_selection_options(CLI::App& app, Selection& selection) {
    const char* group = "Choosing among a study's points";
    app.add_option("--system", selection.system, "The system's name")->group(group);
    app.add_option("--workload", selection.workload, "The workload")->group(group);
    app.add_option("--precision", selection.precision, "f32 or f64")->group(group);
    app.add_option("--placement", selection.placement, "out-of-place or in-place")->group(group);
    app.add_option("--memory", selection.memory, "pinned or pageable")->group(group);
    app.add_option("--planner", selection.planner, "measure, estimate or patient")->group(group);
}

Snapshot read_study(const std::string& path, const Selection& selection) {
    Snapshot snapshot = Study::open(path).snapshot();
    narrow(snapshot, selection);
    return snapshot;
}

void add_row_options(CLI::App& app, TableOptions& options) {
    app.add_option("--where", options.where, "Keep the rows with COLUMN=VALUE, or !=, <, <=, >, >=; may be repeated")
        ->allow_extra_args(false);
    app.add_option("--decimal", options.decimal, "point or comma, where a table's numbers could be read both ways");
}

void add_role_options(CLI::App& app, TableOptions& options, bool with_parameters) {
    const auto add = [&](const char* flag, std::string& value, const char* help) {
        app.add_option(flag, value, help)->group("A table's columns, if their names do not say");
    };
    add("--size", options.size, "The problem's size: a column, or a product such as nx*ny");
    add("--procs", options.procs, "The processors: a column, or a product such as ranks*threads");
    add("--time", options.time, "The time: a column, or a wide table's columns joined by commas");
    add("--across", options.across, "What a wide table's headings are: p, n, repeats or series");
    add("--time-unit", options.time_unit,
        "s, ms, us, ns, min, h, or none for what is no time; the heading's unit, or s, if not given");
    if (with_parameters) add("--parameters", options.parameters, "The other columns that tell points apart, or none");
}

void InputFile::add_options(CLI::App& app) {
    app.add_option("file", path,
                   "A study, a table, or the results of Extra-P, gearshifft, Google Benchmark, hyperfine or OSU")
        ->required();
    add_row_options(app, options);
    add_selection_options(app, selection);
}

namespace {

InputPoints loose(const TablePoints& read) {
    LoosePoints all = collect(read.points);
    return {std::move(all.snapshot), [samples = std::move(all.samples)](std::int64_t id) { return samples.at(id - 1); },
            read.roles};
}

}  // namespace

InputPoints InputFile::narrowed(InputPoints points, bool applies_conditions) const {
    narrow(points.snapshot, selection);
    if (applies_conditions) keep_where(points.snapshot, options.where, path);
    return points;
}

std::optional<InputPoints> InputFile::stored_points(DataTable& table) const {
    if (looks_like_study(path)) {
        refuse_time_unit(options.time_unit, path);
        const auto study = std::make_shared<Study>(Study::open(path));
        return narrowed({study->snapshot(), [study](std::int64_t id) { return study->samples(id); }}, true);
    }
    const std::string text = read_text(path);
    if (has_result_lines(text)) return narrowed(loose(text_points(text, path, {.time_unit = options.time_unit})), true);
    table = parse_table(text, path);
    return std::nullopt;
}

InputPoints InputFile::of_table(DataTable table, TableOptions roles, Warnings& warnings) const {
    // In another program's file, conditions are on the columns of its points.
    const bool is_formatted = table.knows_settings;
    if (is_formatted) roles.where.clear();
    const TablePoints read = table_points(std::move(table), roles);
    warnings = read.warnings;
    return narrowed(loose(read), is_formatted);
}

Input InputFile::read_points(Warnings& warnings, bool or_table) const {
    Input input;
    input.points = stored_points(input.table);
    if (input.points && !(options.size + options.procs + options.time + options.across + options.parameters).empty())
        throw InputError(path +
                         " holds points, not a table: leave out --size, --procs, --time, --across and --parameters");
    if (input.points) return input;
    if (or_table && !input.table.knows_settings && !has_times(input.table, options)) {
        shape_table(input.table, options);
        return input;
    }
    return {.points = of_table(std::move(input.table), options, warnings)};
}

Input InputFile::read_for_analysis(Warnings& warnings) const {
    Input input;
    input.points = stored_points(input.table);
    if (!input.points && input.table.knows_settings) {
        // The other options are applied to the table of its points.
        const TableOptions roles{.procs = input.table.find(options.procs) ? options.procs : "",
                                 .time_unit = options.time_unit};
        input.points = of_table(std::move(input.table), roles, warnings);
    }
    if (input.points) {
        input.table = study_table(input.points->snapshot, path);
        return input;
    }
    TableOptions all = options;
    for (const auto& [column, value] : {std::pair{"system", selection.system},
                                        {"workload", selection.workload},
                                        {"precision", selection.precision},
                                        {"placement", selection.placement},
                                        {"memory", selection.memory},
                                        {"planner", selection.planner}}) {
        if (!value.empty()) all.where.push_back(fmt::format("{}={}", column, value));
    }
    input.roles = shape_table(input.table, all);
    warnings = input.table.notes;
    drop_failed_rows(input.table, warnings);
    return input;
}

LinkCosts read_link_costs(const std::vector<std::string>& paths, const std::string& system, Precision precision) {
    std::vector<Point> all;
    for (const std::string& path : paths) {
        Warnings warnings;
        const InputFile file{path, {.system = looks_like_study(path) ? system : ""}};
        auto points = file.read_points(warnings).points.value().snapshot.points;
        std::erase_if(points, [](const Point& point) {
            return point.problem.workload != "exchange" && !point.problem.workload.starts_with("osu-");
        });
        for (const Point& point : points) {
            if (point.system != points.back().system)
                throw InputError(path + " holds more than one system: give --system");
            all.emplace_back(point).system = join(paths, " and ");
        }
    }
    return link_costs(all, join(paths, " and "), precision);
}

void warn_of(const Family& family) {
    if (!family.warning.empty()) warn({family.warning});
}

void warn(const Warnings& warnings) {
    for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
}

}  // namespace isoscope
