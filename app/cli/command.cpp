#include "app/cli/command.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/study/formats/delimited.hpp"
#include "core/study/point_table.hpp"
#include "core/study/schema.hpp"
#include "core/study/study.hpp"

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

void InputFile::add_options(CLI::App& app) {
    app.add_option("file", path, "A study, or a table with commas, semicolons, tabs or spaces")->required();
    app.add_option("--where", where, "Keep the rows with COLUMN=VALUE; may be repeated")->allow_extra_args(false);
    app.add_option("--decimal", decimal, "point or comma, where a table's numbers could be read both ways");
    add_selection_options(app, selection);
}

bool InputFile::is_study() const {
    return looks_like_study(path);
}

DataTable InputFile::read_beside(const std::string& other) const {
    DataTable result = read_delimited(other);
    if (!decimal.empty()) result.decimal = one_of(decimal, {"point", "comma"}, "decimal mark") == "point" ? '.' : ',';
    return result;
}

DataTable InputFile::table() const {
    DataTable result = is_study() ? study_table(read_study(path, selection), path) : read_beside(path);
    auto conditions = where;
    if (!is_study()) {
        for (const auto& [column, value] : {std::pair{"system", selection.system},
                                            {"workload", selection.workload},
                                            {"precision", selection.precision},
                                            {"placement", selection.placement},
                                            {"memory", selection.memory},
                                            {"planner", selection.planner}}) {
            if (!value.empty()) conditions.push_back(fmt::format("{}={}", column, value));
        }
    }
    for (const std::string& condition : conditions) result.keep_where(condition);
    return result;
}

void warn(const Warnings& warnings) {
    for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
}

}  // namespace isoscope
