#include "core/query/show.hpp"

#include <set>

#include "core/analysis/devices/peaks.hpp"
#include "core/import/formats/formats.hpp"

namespace isoscope {
namespace {

/// A few points that have, between them, every column and every value that decides which columns are shown or chosen.
Snapshot examples_in(const RecordingSource& points, const PointTest& is_wanted) {
    Snapshot examples;
    std::set<std::string> names;
    auto columns = point_columns();
    std::erase_if(columns, [](const PointColumn& column) { return column.brief != PointColumn::Brief::if_varied; });
    std::ranges::copy(selection_columns(), std::back_inserter(columns));
    std::vector<std::set<Cell>> values(columns.size());
    points([&](Recording&& one) {
        one.point.system = one.system.name;
        if (!is_wanted(one.point)) return;
        bool is_new = false;
        for (const auto& setting : one.point.setup.settings) is_new |= names.insert(setting.first).second;
        for (const auto& reading : one.point.readings) is_new |= names.insert(reading.first).second;
        for (std::size_t c = 0; c < columns.size(); ++c) is_new |= values[c].insert(columns[c].value(one.point)).second;
        if (is_new) examples.points.push_back(std::move(one.point));
    });
    return examples;
}

/// A row for each point, or for each of its samples.
Answer rows_of(const ShowQuery& query, const OpenFile& file) {
    Filter filter = parse_filter(query.filter);
    filter.insert(filter.end(), file.filter.begin(), file.filter.end());
    Snapshot shown = examples_in(file.points, [](const Point&) { return true; });
    const PointTest is_wanted = test_of(shown, query.file.selection, filter);
    if (!filter.empty() ||
        std::ranges::any_of(query.file.selection, [](const auto& one) { return !one.second.empty(); }))
        shown = examples_in(file.points, is_wanted);
    if (shown.points.empty() && !file.filter.empty() && query.filter.empty())
        throw InputError("no row of " + query.file.path + " has " + join(query.file.options.where, " and "));

    auto columns = point_columns(pointers_to(shown.points));
    const std::set<std::string> with_samples{"origin", "excluded", "oversubscribed", "plan_rigour", "library_used"};
    std::erase_if(columns, [&](const PointColumn& column) {
        return query.samples && column.kind != PointColumn::Kind::setting && !with_samples.contains(column.name);
    });
    Answer result{.brief = query.samples ? Names{} : brief_point_columns(shown.points)};
    for (const PointColumn& column : columns) result.table.columns.push_back(column.name);
    if (query.samples) {
        result.table.columns.insert(
            result.table.columns.end(),
            {std::ranges::all_of(shown.points, &Point::is_time) ? "seconds" : "value", "repeats", "visit"});
    } else if (file.plan) {
        result.table.summary = {{"columns", std::string(trim(file.plan->arguments()))}};
    }
    result.each_row = [=, points = file.points, by_sample = query.samples](const auto& take) {
        points([&](Recording&& one) {
            one.point.system = one.system.name;
            if (!is_wanted(one.point)) return;
            std::vector<Cell> cells;
            cells.reserve(columns.size());
            for (const PointColumn& column : columns) cells.push_back(column.value(one.point));
            if (!by_sample) return take(std::move(cells));
            // These rows have no status, so a failed point's earlier samples would pass for good ones.
            if (one.point.status != Status::ok) return;
            for (const Sample& sample : one.samples) {
                std::vector<Cell> row = cells;
                row.insert(row.end(), {sample.value, sample.repeats, count_cell(sample.visit)});
                take(std::move(row));
            }
        });
    };
    return result;
}

}  // namespace

Answer answer(const ShowQuery& query, const Asker& asker) {
    if (query.raw) {
        if (query.systems || query.peaks || query.samples || !query.filter.empty())
            throw InputError("--systems, --peaks, --samples and --filter need points: leave out --raw");
        DataTable table = read_table(query.file.path, query.file.options.sheet);
        table.set_decimal_mark(query.file.options.decimal);
        return {as_read(table)};
    }
    Warnings warnings;
    if (query.systems || query.peaks) {
        const Snapshot snapshot = query.file.read(warnings).snapshot;
        if (query.peaks && snapshot.peaks.empty())
            asker.warn("there is no profile: isoscope-cli profile --study makes one");
        return {query.peaks ? peak_table(snapshot.peaks) : system_table(snapshot.systems)};
    }
    const OpenFile file = query.file.open(warnings, query.samples);
    query.file.refuse_roles(file.plan);
    asker.warn_of(warnings);
    return rows_of(query, file);
}

}  // namespace isoscope
