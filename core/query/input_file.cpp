#include "core/query/input_file.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/rank_results.hpp"
#include "core/import/time_column.hpp"

namespace isoscope {

Snapshot read_study(const std::string& path, const Selection& selection) {
    Snapshot snapshot = Study::open(path).snapshot();
    narrow(snapshot, selection);
    return snapshot;
}

OpenFile InputFile::open(Warnings& warnings, bool with_samples) const {
    if (looks_like_study(path)) {
        refuse_time_unit(options.time_unit, path);
        const auto study = std::make_shared<Study>(Study::open(path));
        const auto each = [=](const auto& take) {
            study->each_point([&](Point&& point) {
                auto samples = with_samples ? study->samples(point.id) : std::vector<Sample>{};
                take(Recording{{point.system}, std::move(point), std::move(samples)});
            });
        };
        return {each, study->without_points(), {}, options.conditions()};
    }
    std::string text = read_text(path);
    if (has_result_lines(text))
        return {text_points(text, path, {.time_unit = options.time_unit}).points, {}, {}, options.conditions()};
    DataTable table = parse_table(std::exchange(text, {}), path, options.sheet);

    // Rows are chosen before the plan is made, so that those which are not wanted raise no question.
    TableOptions of_rows = options;
    Filter of_points;
    std::erase_if(of_rows.where, [&](const std::string& typed) {
        const Condition condition = parse_condition(typed);
        const bool is_of_rows =
            table.find(condition.column) && !(table.is_formatted && lower(condition.column) == "seconds");
        if (!is_of_rows) of_points.push_back(condition);
        return !is_of_rows;
    });
    TablePoints read = table_points(plan_import(std::move(table), of_rows));
    warnings = read.warnings;
    read.plan.value().where = options.where;
    return {read.points, {}, read.plan, of_points, read.reproduced};
}

InputPoints InputFile::read(Warnings& warnings, bool with_samples) const {
    const OpenFile file = open(warnings, with_samples);
    InputPoints all{collect(file.points, with_samples), file.plan, file.reproduced};
    if (!file.rest.systems.empty()) all.snapshot.systems = file.rest.systems;
    all.snapshot.peaks = file.rest.peaks;
    all.snapshot.programs = file.rest.programs;
    all.snapshot.predictions = file.rest.predictions;
    narrow(all.snapshot, selection);
    narrow(all.snapshot, file.filter, path);
    return all;
}

void InputFile::refuse_roles(const std::optional<TableOptions>& plan) const {
    if (!plan && !(options.size + options.procs + options.time + options.rate + options.across + options.parameters +
                   options.ignore)
                      .empty())
        throw InputError(path + " holds points, not a table: leave out the options that name a table's columns");
}

LinkCosts read_link_costs(const std::vector<std::string>& paths, const std::string& system, Precision precision) {
    std::vector<Point> all;
    for (const std::string& path : paths) {
        Warnings warnings;
        const InputFile file{path, {{"system", looks_like_study(path) ? system : ""}}};
        auto points = file.read(warnings).snapshot.points;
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

}  // namespace isoscope
