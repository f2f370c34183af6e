#include "core/query/scale.hpp"

#include <regex>
#include <set>

#include <fmt/format.h>

#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/analysis/scaling/weak_scaling.hpp"
#include "core/analysis/tables/point_dataset.hpp"
#include "core/base/value_list.hpp"
#include "core/model/formula/expression.hpp"

namespace isoscope {
namespace {

/// A table's plan has settled its columns. Among a study's, the options choose.
void choose_columns(FileTimings& read, const TableOptions& given, Warnings& warnings) {
    Dataset& data = read.data;
    const auto has = [&](const char* name) { return data.at(name).is_numeric(); };
    TimingColumns& columns = read.columns = {given.size, given.procs, given.time.empty() ? "seconds" : given.time};
    if (!given.rate.empty()) columns.time = "1/(" + given.rate + ")";
    if (columns.procs.empty())
        columns.procs = has("p") ? "p" : has("threads") ? "threads" : has("ranks") ? "ranks" : has("sms") ? "sms" : "";
    if (columns.procs.empty()) throw InputError(data.source + " has no count of processors: name one with --procs");
    if (data.at("device").varies() && columns.procs == "threads" &&
        std::ranges::count(data.at("device").cells, Cell{"cpu"}) > 0) {
        narrow(read.input.snapshot, {parse_condition("device=cpu")}, data.source);
        data = dataset_of(read.input.snapshot, data.source);
        warnings.emplace_back("this is the scaling of device cpu; --where device=NAME chooses another");
    }
    const bool has_batches = data.at("batch").kind == Dataset::Kind::fixed_setting && data.at("batch").varies();
    if (columns.size.empty() && has_batches && !data.at("n").varies()) columns.size = "batch";
    if (columns.size.empty() && has("n") && columns.procs != "n") columns.size = "n";
    if (columns.size == "none") columns.size.clear();
    data.add_formula(columns.size, "the size (--size)");
    data.add_formula(columns.procs, "the processors (--procs)");
}

/// The size, under the name that its file had for it.
std::string size_heading(const FileTimings& read) {
    const Dataset::Column& size = read.data.at(read.columns.size);
    const auto own = std::ranges::find_if(read.data.columns, [&](const Dataset::Column& other) {
        return &other != &size && other.is_setting() && other.cells == size.cells && other.name != "p";
    });
    return (own == read.data.columns.end() ? size : *own).name;
}

/// Strong scaling compares runs of one size.
void require_shared_size(const FileTimings& read) {
    bool has_several_counts = false;
    for (const TimedSeries& series : read.all_series) {
        std::set<double> sizes;
        for (const Timing& timing : series.timings) {
            if (!sizes.insert(timing.size).second) return;
            has_several_counts |= timing.p != series.timings.front().p;
        }
    }
    if (!has_several_counts) return;
    throw InputError(
        fmt::format("{}: '{}' changes together with the processors, so no size has a speedup: give --weak and "
                    "--work for weak scaling, or read the table with --size none --ignore {} if it is no size",
                    read.data.source, size_heading(read), shell_quote(size_heading(read))));
}

const Point& point_at(const FileTimings& read, std::size_t row) {
    return *std::ranges::lower_bound(read.input.snapshot.points, static_cast<std::int64_t>(read.data.lines[row]), {},
                                     &Point::id);
}

/// What a finding calls the size and the processors.
Scalability::About names_of(const FileTimings& read, const TimedSeries& series) {
    const Point& first = point_at(read, series.rows.front());
    const DeviceSet& device = first.setup.device;
    return {.size_name = read.columns.size,
            .p_name = counted_in(device.empty() ? DeviceName{} : device.front()),
            .proportions = read.columns.size == "n" ? first.problem.proportions : Sides{}};
}

/// The work of each of a series' timings. `sources` gets the words for where it came from.
std::vector<double> work_of_series(const FileTimings& read, const TimedSeries& series, const std::vector<double>& given,
                                   double baseline_p, std::set<std::string>& sources) {
    std::vector<double> work;
    if (!given.empty()) {
        for (const std::size_t row : series.rows) work.push_back(given[row]);
        return work;
    }
    const Point& first = point_at(read, series.rows.front());
    if (!first.setup.word(setting::rate).empty())
        throw InputError(
            "weak scaling of a rate needs --work: 1 if the rate counts work, or else the work of what it counts");
    if (!first.setup.device.empty()) {
        for (const std::size_t row : series.rows) work.push_back(work_of(point_at(read, row).problem));
        sources.insert("as " + first.problem.workload + " counts it");
    } else if (const auto program = read.input.snapshot.programs.find(first.problem.workload);
               program != read.input.snapshot.programs.end() && !program->second.work.empty()) {
        const auto work_at = function_of_size(program->second.work);
        for (const Timing& timing : series.timings) work.push_back(work_at(timing.size));
        sources.insert(program->second.work + ", as its sweep was told");
    } else if (read.columns.size.empty()) {
        for (const Timing& timing : series.timings) work.push_back(timing.p);
        sources.insert("the same on every processor, since there is no size");
    } else if (const auto power = growth_of_time(series.timings, baseline_p)) {
        for (const Timing& timing : series.timings) work.push_back(std::pow(timing.size, *power));
        sources.insert(fmt::format("n^{:.4g}, fitted to the times at p = {:g}", *power, baseline_p));
    } else {
        throw InputError(fmt::format(
            "p = {:g} ran only one size, which cannot show how the work grows: give --work, such as n or n^3",
            baseline_p));
    }
    return work;
}

/// The user's formula, in which n and p are the size and the processors, whatever their columns.
std::vector<double> typed_work(const FileTimings& read, const std::string& formula) {
    Dataset data = read.data;
    for (Dataset::Column& column : data.columns) {
        if (column.name == "n" && !read.columns.size.empty()) column.cells = read.data.at(read.columns.size).cells;
        if (column.name == "p") column.cells = read.data.at(read.columns.procs).cells;
    }
    return data.evaluate(formula, "the work (--work)");
}

/// A formula in n and p alone. A column's name stands for one of those, or for the one value that the series has.
TypedFormula in_terms_of_series(TypedFormula typed, const FileTimings& read, const TimedSeries& series) {
    const Expression expression(typed.time);
    for (const std::string& name : expression.names()) {
        const Dataset::Column* column = read.data.find(name);
        if (name == "n" || name == "p" || typed.constants.contains(name) || column == nullptr || !column->is_numeric())
            continue;
        const auto values = read.data.numbers(*column);
        const auto follows = [&](const auto& value_of) {
            for (std::size_t k = 0; k < series.rows.size(); ++k) {
                if (values[series.rows[k]] != std::invoke(value_of, series.timings[k])) return false;
            }
            return true;
        };
        if (const double first = values[series.rows.front()]; follows([&](const Timing&) { return first; })) {
            typed.constants[name] = first;
        } else if (follows(&Timing::size) || follows(&Timing::p)) {
            typed.time =
                std::regex_replace(typed.time, std::regex("\\b" + name + "\\b"), follows(&Timing::size) ? "n" : "p");
        } else {
            throw InputError(fmt::format(
                "the column '{}' changes, but is neither the size nor the processors: write it in n and p", name));
        }
    }
    return typed;
}

/// An FFT's kinds of size lie on different curves, so each gets rows of its own.
Table isoefficiency_by_size_kind(const std::vector<Timing>& timings, const Scalability::About& about,
                                 const std::function<Table(const MeasuredScaling&)>& solve) {
    std::map<SizeKind, std::vector<Timing>> kinds;
    for (const Timing& timing : timings) kinds[size_kind(timing.size)].push_back(timing);
    Table table;
    for (const auto& [kind, own] : kinds) {
        if (std::ranges::count(own, about.baseline_p, &Timing::p) == 0) continue;
        Table part = solve(
            MeasuredScaling(own, about.baseline_p,
                            {.size_name = about.size_name, .p_name = about.p_name, .proportions = about.proportions}));
        for (const auto& [fact, value] : part.summary)
            table.summary.emplace_back(table.rows.empty() ? fact : fmt::format("{} ({})", fact, to_string(kind)),
                                       value);
        table.columns = part.columns;
        for (auto& row : part.rows) table.rows.emplace_back(std::move(row)).emplace_back(to_string(kind));
    }
    table.columns.emplace_back("sizes");
    return table;
}

}  // namespace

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

FileTimings timings_of(const InputFile& file, Warnings& warnings) {
    FileTimings read{file.read(warnings)};
    read.data = dataset_of(read.input.snapshot, file.path);
    if (read.data.lines.empty()) throw InputError(file.path + " has no usable points");
    if (!read.input.plan && !(file.options.ignore + file.options.parameters + file.options.across).empty())
        throw InputError(file.path +
                         " holds points, not a table: --ignore, --parameters and --across are for its import");
    choose_columns(read, read.input.plan ? TableOptions{} : file.options, warnings);

    const Variation rest = variation_of(read.data, {read.columns.size, read.columns.procs});
    read.by = rest.settings;
    read.by.insert(read.by.end(), rest.separating.begin(), rest.separating.end());
    read.all_series = read_series(read.data, read.columns, read.by, warnings);
    return read;
}

Answer answer(const ScaleQuery& query, const Asker& asker) {
    const auto targets = query.efficiency.empty() ? std::vector<double>{} : parse_efficiencies(query.efficiency);
    std::vector<double> counts;
    if (!query.p.empty()) std::ranges::copy(parse_counts(query.p, "--p"), std::back_inserter(counts));
    Warnings warnings;
    const FileTimings read = timings_of(query.file, warnings);
    const bool has_size = !read.columns.size.empty();
    if (!has_size && !targets.empty())
        throw InputError(query.file.path + " has no column of sizes, which isoefficiency needs: name one with --size");
    if (!query.weak) require_shared_size(read);
    const auto work = query.work.empty() ? std::vector<double>{} : typed_work(read, query.work);

    Answer result;
    std::set<std::string> baselines;
    std::set<std::string> work_sources;
    for (const TimedSeries& series : read.all_series) {
        if (read.all_series.size() > 1 && query.baseline > 0 &&
            std::ranges::count(series.timings, query.baseline, &Timing::p) == 0) {
            warnings.push_back(fmt::format("the series of {} is left out: it has no p = {:g}",
                                           read.data.place(series.rows.front()), query.baseline));
            continue;
        }
        const double least_p = std::ranges::min(series.timings, {}, &Timing::p).p;
        const MeasuredScaling scaling(series.timings, query.weak && query.baseline == 0 ? least_p : query.baseline,
                                      names_of(read, series));
        const double baseline_p = scaling.about().baseline_p;
        const auto solve = [&](const MeasuredScaling& times) {
            if (query.formula.empty()) return isoefficiency_table(times, targets, counts);
            return isoefficiency_table(
                times, targets, counts,
                in_terms_of_series({query.formula, "", parse_constants(query.set)}, read, series));
        };
        const bool has_kinds =
            is_fft(display(read.data.at("workload").cells[series.rows.front()])) && read.columns.size != "batch";
        Table part = query.weak        ? weak_table(series.timings,
                                                    work_of_series(read, series, work, baseline_p, work_sources), baseline_p)
                     : targets.empty() ? speedup_table(scaling)
                     : has_kinds       ? isoefficiency_by_size_kind(series.timings, scaling.about(), solve)
                                       : solve(scaling);
        Names key;
        std::ranges::transform(series.key, std::back_inserter(key), [](const Cell& cell) { return display(cell); });
        for (const auto& [fact, value] : part.summary)
            result.table.summary.emplace_back(read.all_series.size() == 1 ? fact : fact + " of " + join(key, " "),
                                              value);
        for (auto& row : part.rows) row.front() = has_size ? row.front() : Cell{};
        add_series_rows(result.table, read.by, series.key, part);
        baselines.insert(query.weak ? weak_baseline : scaling.about().baseline);
    }
    if (baselines.empty()) throw InputError(fmt::format("the baseline p = {:g} was not timed", query.baseline));
    for (auto& row : result.table.rows) row.resize(result.table.columns.size());
    asker.warn_of(warnings);

    const TableOptions stated = read.input.plan.value_or(
        TableOptions{has_size ? read.columns.size : "none", read.columns.procs, read.columns.time});
    auto& summary = result.table.summary;
    summary.emplace_back("baseline", baselines.size() == 1
                                         ? *baselines.begin()
                                         : "Baseline: each series' own baseline_p, at the same size.");
    summary.emplace_back("columns", std::string(trim(stated.arguments())));
    if (query.weak)
        summary.emplace_back("work",
                             query.work.empty() ? join({work_sources.begin(), work_sources.end()}, "; ") : query.work);
    if (read.columns.size == "batch") summary.emplace_back("n_counts", "the batch");
    if (!std::ranges::all_of(read.input.snapshot.points, &Point::has_unit))
        summary.emplace_back("time_unit", "unknown, so `seconds` is in the file's own unit; --time-unit states it");
    std::ranges::copy_if(result.table.columns, std::back_inserter(result.brief), [&](const std::string& name) {
        return !targets.empty() || (name != "efficiency_low" && name != "efficiency_high" &&
                                    (name != "baseline_p" || baselines.size() > 1));
    });
    return result;
}

}  // namespace isoscope
