#include "core/import/import.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/rank_results.hpp"
#include "core/import/time_column.hpp"

namespace isoscope {

namespace {

int add_points(Study& study, const RecordingSource& points, const std::string& guessed_system, ImportedFile& file) {
    int pooled = 0;
    const int changed = study.merge(points, [&](const Point& point) {
        if (point.origin != Origin::imported) return;
        // A file's name is no evidence of one machine, and it may well be a corrected copy.
        if (point.system == guessed_system) {
            throw InputError(
                fmt::format("the study has other times for the points of {0} under the system '{1}': give --system a "
                            "new name to keep them apart, or '{1}' to pool them",
                            file.name, point.system));
        }
        ++pooled;
    });
    if (pooled > 0)
        file.warnings.push_back(fmt::format(
            "{} of the points of {} had other times in the study, and are pooled with them", pooled, file.name));
    return changed;
}

/// The whole words that the files' names start with, or else the first name.
std::string common_stem(const Names& files) {
    const std::string first = std::filesystem::path(files.front()).stem();
    std::string shared = first;
    for (const std::string& file : files) {
        const std::string stem = std::filesystem::path(file).stem();
        shared.erase(std::ranges::mismatch(shared, stem).in1, shared.end());
    }
    if (shared != first) shared.resize(std::min(shared.find_last_of("_-. "), shared.size()));
    return shared.size() < 2 ? first : shared;
}

Names files_of(const DataTable& table) {
    Names files{table.source};
    for (const auto& [row, name] : table.later_sources) files.push_back(name);
    return files;
}

}  // namespace

void join_table(std::vector<DataTable>& tables, DataTable table) {
    const auto alike = std::ranges::find_if(tables, [&](const DataTable& other) {
        return other.headings() == table.headings() && other.is_formatted == table.is_formatted &&
               (other.title == table.title || unit_in_title(other) == unit_in_title(table));
    });
    alike == tables.end() ? tables.push_back(std::move(table)) : alike->append(std::move(table));
}

TablePoints text_points(std::string_view text, const std::string& source, const TableOptions& options) {
    if (!has_result_lines(text)) return table_points(plan_import(parse_table(text, source, options.sheet), options));
    refuse_time_unit(options.time_unit, source);
    std::istringstream lines{std::string(text)};
    auto recordings = read_result_lines(lines, source);
    for (Recording& one : recordings) one.system.name = options.system.empty() ? one.system.name : options.system;
    return {[recordings](const auto& take) {
        for (const Recording& one : recordings) take(Recording(one));
    }};
}

LoosePoints collect(const RecordingSource& source, bool with_samples) {
    LoosePoints all;
    Snapshot& snapshot = all.snapshot;
    source([&](Recording&& one) {
        if (std::ranges::count(snapshot.systems, one.system.name, &System::name) == 0)
            snapshot.systems.push_back(one.system);
        one.point.system = one.system.name;
        if (one.point.id == 0) one.point.id = std::ssize(snapshot.points) + 1;
        if (with_samples) all.samples[one.point.id] = std::move(one.samples);
        snapshot.points.push_back(std::move(one.point));
    });
    return all;
}

std::vector<ImportedFile> import_files(const std::vector<std::filesystem::path>& files, const TableOptions& options,
                                       const std::function<Study&()>& open) {
    std::vector<ImportedFile> reports;
    std::vector<std::function<int(Study&)>> steps;
    const auto add = [&](const std::string& name, const TablePoints& read, const std::string& guessed_system) {
        reports.push_back(
            {name, 0, read.plan ? std::string(trim(read.plan->arguments())) : "", read.warnings, read.reproduced});
        steps.emplace_back([&, points = read.points, guessed_system, index = reports.size() - 1](Study& study) {
            return add_points(study, points, guessed_system, reports[index]);
        });
    };
    std::vector<DataTable> tables;
    std::set<std::filesystem::path> seen;
    for (const auto& file : files) {
        if (!seen.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(file))).second) continue;
        if (looks_like_study(file)) {
            reports.push_back({file});
            steps.emplace_back(
                [other = std::make_shared<Study>(Study::open(file))](Study& study) { return study.merge(*other); });
        } else if (const std::string text = read_text(file); has_result_lines(text)) {
            add(file, text_points(text, file, options), "");
        } else {
            join_table(tables, parse_table(text, file, options.sheet));
        }
    }
    std::map<Names, Names> layouts;
    for (const DataTable& table : tables)
        std::ranges::copy(files_of(table), std::back_inserter(layouts[table.headings()]));
    for (DataTable& table : tables) {
        const std::string name = join(files_of(table), ", ");
        const std::string system = common_stem(layouts.at(table.headings()));
        ImportPlan plan = plan_import(std::move(table), options);
        plan.usual_system = system;
        add(name, table_points(std::move(plan)), options.system.empty() ? system : "");
    }
    Study& study = open();
    for (std::size_t i = 0; i < steps.size(); ++i) reports[i].points = steps[i](study);
    return reports;
}

}  // namespace isoscope
