#include "core/query/file_series.hpp"

#include <set>

#include "core/analysis/tables/point_dataset.hpp"
#include "core/analysis/tables/table_input.hpp"
#include "core/base/error.hpp"

namespace isoscope {

/// A table's plan has settled its columns. Among a study's, the options choose.
void FileSeries::choose_columns(const TableOptions& given, Warnings& warnings) {
    const auto has = [&](const char* name) { return data.at(name).is_numeric(); };
    columns = {given.size, given.procs, given.time.empty() ? "seconds" : given.time};
    if (!given.rate.empty()) columns.time = "1/(" + given.rate + ")";
    if (columns.procs.empty())
        columns.procs = has("p") ? "p" : has("threads") ? "threads" : has("ranks") ? "ranks" : has("sms") ? "sms" : "";
    if (columns.procs.empty()) throw InputError(data.source + " has no count of processors: name one with --procs");
    if (data.at("device").varies() && columns.procs == "threads" &&
        std::ranges::count(data.at("device").cells, Cell{"cpu"}) > 0) {
        narrow(input.snapshot, {parse_condition("device=cpu")}, data.source);
        data = dataset_of(input.snapshot, data.source);
        warnings.emplace_back("this is the scaling of device cpu; --where device=NAME chooses another");
    }
    const bool has_batches = data.at("batch").kind == Dataset::Kind::fixed_setting && data.at("batch").varies();
    if (columns.size.empty() && has_batches && !data.at("n").varies()) columns.size = "batch";
    if (columns.size.empty() && has("n") && columns.procs != "n") columns.size = "n";
    if (columns.size == "none") columns.size.clear();
    data.add_formula(columns.size, "the size (--size)");
    data.add_formula(columns.procs, "the processors (--procs)");
}

const Point& FileSeries::point_at(std::size_t row) const {
    return *std::ranges::lower_bound(input.snapshot.points, static_cast<std::int64_t>(data.lines[row]), {}, &Point::id);
}

/// Points keep their devices and workload where the columns are their own. Otherwise they become those that importing
/// the chosen columns would give.
void FileSeries::cast_points(Warnings& warnings) {
    const std::vector values{
        columns.size.empty() ? std::vector(data.lines.size(), 1.0) : data.evaluate(columns.size, "the size (--size)"),
        data.evaluate(columns.procs, "the processors (--procs)"), data.evaluate(columns.time, "the time (--time)")};
    const auto rows = usable_rows(data, values, columns.time, warnings);
    const bool is_own_time = data.find(columns.time) == &data.at("seconds");
    const bool are_own =
        is_own_time && std::ranges::all_of(rows, [&](std::size_t row) {
            const Point& point = point_at(row);
            const bool is_by_batch = columns.size == "batch" && is_plain(point.setup);
            const Problem& problem = point.problem;
            const bool is_imported = point.setup.device.empty() && problem == Problem{problem.workload, problem.n};
            return (is_imported || (is_plain(point.setup) && !point.setup.device.is_hybrid())) &&
                   point.setup.count() == values[1][row] &&
                   static_cast<double>(is_by_batch ? problem.batch : std::max<std::int64_t>(problem.n, 1)) ==
                       values[0][row];
        });
    std::vector<const Dataset::Column*> keys;
    for (const std::string& name : by) keys.push_back(&data.at(name));
    cast_ = {.predictions = input.snapshot.predictions, .programs = input.snapshot.programs};
    for (const std::size_t row : rows) {
        if (values[0][row] <= 0 || values[1][row] <= 0)
            throw InputError(data.place(row) + ": the size and the processors must be above zero");
        Point& point = cast_.points.emplace_back(point_at(row));
        if (are_own) continue;
        const Cell size = number_cell(values[0][row]);
        const bool has_unit = point.has_unit() && is_own_time;
        // Only an FFT's own n comes in kinds.
        point.problem = {
            columns.size == "batch" ? "batches" : point.problem.workload,
            std::holds_alternative<double>(size) || columns.size.empty() ? 0 : std::get<std::int64_t>(size)};
        point.setup =
            Setup{}.with(setting::p, number_cell(values[1][row])).with(setting::time_unit, has_unit ? "" : "unknown");
        if (std::holds_alternative<double>(size)) point.setup.set(setting::n, size);
        for (const Dataset::Column* key : keys)
            point.setup.settings.set("by_" + key->name, "=" + exact_text(key->cells[row]));
        if (is_own_time) continue;
        point.time = {1, values[2][row]};
        point.visit_medians.clear();
        point.explanation.reset();
    }
    std::ranges::copy_if(input.snapshot.points, std::back_inserter(cast_.points),
                         [](const Point& point) { return point.status == Status::failed; });
}

FileSeries::FileSeries(const InputFile& file, bool keeps_kinds_apart, Warnings& warnings)
    : input(file.read(warnings)), data(dataset_of(input.snapshot, file.path)) {
    if (data.lines.empty()) throw InputError(file.path + " has no usable points");
    if (!input.plan && !(file.options.ignore + file.options.parameters + file.options.across).empty())
        throw InputError(file.path +
                         " holds points, not a table: --ignore, --parameters and --across are for its import");
    choose_columns(input.plan ? TableOptions{} : file.options, warnings);
    const Variation rest = variation_of(data, {columns.size, columns.procs});
    by = rest.settings;
    by.insert(by.end(), rest.separating.begin(), rest.separating.end());
    cast_points(warnings);

    const Slicing slicing{columns.size == "batch" ? Series::Axis::batch : Series::Axis::n, keeps_kinds_apart};
    for (const Series& series : find_series(cast_, slicing)) {
        std::set<DeviceSet> devices;
        for (const Point* point : series.points) devices.insert(point->setup.device);
        for (const DeviceSet& device : devices) {
            One& one = all.emplace_back(One{TimedSeries(cast_, series, device), series.size_kind});
            for (const Timing& timing : one.timed.timings())
                one.rows.push_back(std::ranges::lower_bound(data.lines, static_cast<std::size_t>(timing.point->id)) -
                                   data.lines.begin());
            for (const std::string& name : by) {
                const auto& cells = data.at(name).cells;
                const Cell& first = cells[one.rows.front()];
                one.key.push_back(std::ranges::all_of(one.rows, [&](std::size_t row) { return cells[row] == first; })
                                      ? first
                                      : Cell{});
            }
        }
    }
    std::ranges::stable_sort(all, {}, [](const One& one) { return std::ranges::min(one.rows); });
}

void add_series_rows(Table& all, const Names& by, const std::vector<Cell>& key, const Table& part) {
    Names names;
    for (const std::string& name : by)
        names.push_back(std::ranges::count(part.columns, name) > 0 ? "series_" + name : name);
    names.insert(names.end(), part.columns.begin(), part.columns.end());
    if (names.size() > all.columns.size()) all.columns = names;
    for (const auto& cells : part.rows) {
        auto& row = all.rows.emplace_back(key);
        row.insert(row.end(), cells.begin(), cells.end());
    }
}

}  // namespace isoscope
