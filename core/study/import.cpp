#include "core/study/import.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/study/formats/formats.hpp"
#include "core/study/formats/rank_results.hpp"

namespace isoscope {

namespace {

int add_points(Study& study, const RecordingSource& points, const TableOptions& options, ImportedFile& file) {
    int pooled = 0;
    const int changed = study.merge(points, [&](const Point& point) {
        if (point.origin != Origin::imported) return;
        // A file's name is no evidence of one machine, and it may well be a corrected copy.
        if (options.system.empty() && point.system == std::filesystem::path(file.name).stem()) {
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

}  // namespace

TablePoints text_points(std::string_view text, const std::string& source, const TableOptions& options) {
    if (!has_result_lines(text)) return table_points(parse_table(text, source), options);
    refuse_time_unit(options.time_unit, source);
    std::istringstream lines{std::string(text)};
    auto recordings = read_result_lines(lines, source);
    for (Recording& one : recordings) one.system.name = options.system.empty() ? one.system.name : options.system;
    return {[recordings](const auto& take) {
        for (const Recording& one : recordings) take(Recording(one));
    }};
}

LoosePoints collect(const RecordingSource& source) {
    LoosePoints all;
    Snapshot& snapshot = all.snapshot;
    source([&](Recording&& one) {
        if (std::ranges::count(snapshot.systems, one.system.name, &System::name) == 0)
            snapshot.systems.push_back(one.system);
        one.point.system = one.system.name;
        one.point.id = std::ssize(snapshot.points) + 1;
        snapshot.points.push_back(std::move(one.point));
        all.samples.push_back(std::move(one.samples));
    });
    return all;
}

std::vector<ImportedFile> import_files(const std::vector<std::filesystem::path>& files, const TableOptions& options,
                                       const std::function<Study&()>& open) {
    std::vector<ImportedFile> reports;
    std::vector<std::function<int(Study&)>> steps;
    for (const auto& file : files) {
        if (looks_like_study(file)) {
            reports.push_back({file});
            steps.emplace_back(
                [other = std::make_shared<Study>(Study::open(file))](Study& study) { return study.merge(*other); });
            continue;
        }
        const TablePoints read = text_points(read_text(file), file, options);
        reports.push_back({file, 0, read.roles, read.warnings});
        steps.emplace_back([&, points = read.points, index = reports.size() - 1](Study& study) {
            return add_points(study, points, options, reports[index]);
        });
    }
    Study& study = open();
    for (std::size_t i = 0; i < steps.size(); ++i) reports[i].points = steps[i](study);
    return reports;
}

}  // namespace isoscope
