#include "core/query/scale.hpp"

#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/analysis/scaling/finding_text.hpp"
#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/analysis/scaling/weak_scaling.hpp"
#include "core/base/value_list.hpp"
#include "core/model/fit/formula_fit.hpp"
#include "core/model/formula/expression.hpp"
#include "core/query/file_series.hpp"
#include "core/query/scale_questions.hpp"

namespace isoscope {
namespace {

/// A formula that is off by more than this is not the program's, so its intervals mean little.
constexpr double poor_formula_error = 0.12;

/// The size, under the name that its file had for it.
std::string size_heading(const FileSeries& read) {
    const Dataset::Column& size = read.data.at(read.columns.size);
    const auto own = std::ranges::find_if(read.data.columns, [&](const Dataset::Column& other) {
        return &other != &size && other.is_setting() && other.cells == size.cells && other.name != "p";
    });
    return (own == read.data.columns.end() ? size : *own).name;
}

/// Strong scaling compares runs of one size.
void require_shared_size(const FileSeries& read) {
    bool has_several_counts = false;
    for (const FileSeries::One& series : read.all) {
        std::set<double> sizes;
        for (const Timing& timing : series.timed.timings()) {
            if (!sizes.insert(timing.size).second) return;
            has_several_counts |= timing.p != series.timed.timings().front().p;
        }
    }
    if (!has_several_counts) return;
    throw InputError(
        fmt::format("{}: '{}' changes together with the processors, so no size has a speedup: give --weak and "
                    "--work for weak scaling, or read the table with --size none --ignore {} if it is no size",
                    read.data.source, size_heading(read), shell_quote(size_heading(read))));
}

/// A rate such as tokens a second already counts the work, and one such as steps a second does not. The right reading
/// leaves the efficiency nearer to 1.
bool rate_counts_work(const std::vector<Timing>& timings, const std::vector<double>& work) {
    const double efficiency =
        timings.front().time.median * timings.front().p / (timings.back().time.median * timings.back().p);
    return !(std::abs(std::log(efficiency)) > std::abs(std::log(efficiency * work.back() / work.front())));
}

/// The work of each of a series' timings. `sources` gets the words for where it came from.
std::vector<double> work_of_series(const FileSeries& read, const FileSeries::One& series,
                                   const std::vector<double>& given, const Scalability::About& about,
                                   std::set<std::string>& sources) {
    std::vector<double> work;
    for (const std::size_t row : given.empty() ? std::vector<std::size_t>{} : series.rows) work.push_back(given[row]);
    const Point& first = read.point_at(series.rows.front());
    if (!first.setup.word(setting::rate).empty() && (given.empty() || rate_counts_work(series.timed.timings(), work))) {
        sources.insert("the rate includes it");
        return std::vector(series.rows.size(), 1.0);
    }
    if (!given.empty() && read.columns.size.empty() && std::isnan(work.front()))
        throw InputError("--work needs a size: name its column or formula with --size");
    if (!given.empty()) return work;
    if (!first.setup.device.empty()) {
        for (const std::size_t row : series.rows) work.push_back(work_of(read.point_at(row).problem));
        sources.insert("as " + first.problem.workload + " counts it");
    } else if (read.columns.size.empty()) {
        for (const Timing& timing : series.timed.timings()) work.push_back(timing.p);
        sources.insert("the same on every processor, since there is no size");
    } else if (about.has_known_work) {
        for (const Timing& timing : series.timed.timings()) work.push_back(about.work(timing.size));
        sources.insert(about.work_source);
    } else {
        throw InputError(fmt::format(
            "the sizes that ran on p = {:g} cannot show the work of the others: give --work, such as n or n^3",
            about.baseline_p));
    }
    return work;
}

/// The user's formula, in which n and p are the size and the processors, whatever their columns.
std::vector<double> typed_work(const FileSeries& read, const std::string& formula) {
    Dataset data = read.data;
    for (Dataset::Column& column : data.columns) {
        if (column.name == "n" && !read.columns.size.empty()) column.cells = read.data.at(read.columns.size).cells;
        if (column.name == "p") column.cells = read.data.at(read.columns.procs).cells;
    }
    return data.evaluate(formula, "the work (--work)");
}

/// A formula in n and p alone. A column's name stands for one of those, or for the one value that the series has.
TypedFormula in_terms_of_series(TypedFormula typed, const FileSeries& read, const FileSeries::One& series) {
    const Expression expression(typed.time);
    for (const std::string& name : expression.names()) {
        const Dataset::Column* column = read.data.find(name);
        if (name == "n" || name == "p" || typed.constants.contains(name) || column == nullptr || !column->is_numeric())
            continue;
        const auto values = read.data.numbers(*column);
        const auto follows = [&](const auto& value_of) {
            for (std::size_t k = 0; k < series.rows.size(); ++k) {
                if (values[series.rows[k]] != std::invoke(value_of, series.timed.timings()[k])) return false;
            }
            return true;
        };
        if (const double first = values[series.rows.front()]; follows([&](const Timing&) { return first; })) {
            typed.constants[name] = first;
        } else if (follows(&Timing::size) || follows(&Timing::p)) {
            RE2::GlobalReplace(&typed.time, "\\b" + name + "\\b", follows(&Timing::size) ? "n" : "p");
        } else {
            throw InputError(fmt::format(
                "the column '{}' changes, but is neither the size nor the processors: write it in n and p", name));
        }
    }
    return typed;
}

/// The model of a user's formula, whose constants are fitted to the times. Its facts go into `summary`.
Model fitted_formula(const TypedFormula& typed, const TimedSeries& timed, Table& facts) {
    FittedConstants fitted = fit_constants(Expression(typed.time), timed_points(*timed.scalability()), typed.constants);
    const auto is_within_data = [timed](double n, double p) { return timed.model().is_within_data(n, p); };
    const auto model = std::make_shared<TypedModel>(TypedFormula{typed.time, "", fitted.values},
                                                    ConstantDraws{std::move(fitted.draws), is_within_data});
    facts.summary = {{"model", model->formula().text + ", with " + constants_text(fitted.values)},
                     {"model_error", fitted.error}};
    if (fitted.error > poor_formula_error)
        facts.summary.emplace_back(
            "doubt",
            fmt::format("the formula is off by {:.0f}% on the times, and the intervals assume that it is right",
                        100 * fitted.error));
    return model;
}

}  // namespace

Answer answer(const ScaleQuery& query, const Asker& asker) {
    if (query.is_on_network()) return network_answer(query, asker);
    if (!query.work.empty() && !query.weak) throw InputError("--work needs --weak, or a network");
    const Questions asked(query);
    Warnings warnings;
    InputFile file = query.file;
    file.options.is_weak = query.weak;
    const FileSeries read(file, asked.asks_model(), warnings);
    const bool has_size = !read.columns.size.empty();
    if (!has_size && !asked.sizes.empty())
        throw InputError(query.file.path + " has no column of sizes: leave out --n, or name one with --size");
    if (!query.weak) require_shared_size(read);
    const auto work = query.work.empty() ? std::vector<double>{} : typed_work(read, query.work);

    Answer result;
    std::set<std::string> baselines;
    std::set<std::string> work_sources;
    std::set<std::vector<Cell>> keys;
    for (const FileSeries::One& series : read.all) keys.insert(series.key);
    std::set<std::vector<Cell>> named;
    for (const FileSeries::One& series : read.all) {
        const auto& timings = series.timed.timings();
        if (read.all.size() > 1 && query.baseline > 0 && std::ranges::count(timings, query.baseline, &Timing::p) == 0) {
            warnings.push_back(fmt::format("the series of {} is left out: it has no p = {:g}",
                                           read.data.place(series.rows.front()), query.baseline));
            continue;
        }
        if (!query.weak && asked.targets.empty() && series.timed.never_speeds_up() &&
            std::ranges::count(warnings, size_of_each_rank) == 0)
            warnings.emplace_back(size_of_each_rank);
        // An FFT's times say nothing of another kind of size.
        Questions own = asked;
        std::erase_if(own.sizes, [&](double size) { return series.size_kind && size_kind(size) != series.size_kind; });
        if (own.sizes.empty() && !asked.sizes.empty()) continue;

        ScalingOptions options{.baseline_p = query.weak && query.baseline == 0 ? timings.front().p : query.baseline};
        const auto subject = series.timed.scalability(options);
        Table facts;
        if (!query.formula.empty())
            options.model = fitted_formula(
                in_terms_of_series({query.formula, "", parse_constants(query.set)}, read, series), series.timed, facts);
        const OnCounts open = [&](const std::vector<double>& counts) {
            options.counts = counts;
            return series.timed.scalability(options);
        };
        Table part = query.weak
                         ? weak_table(timings, work_of_series(read, series, work, subject->about(), work_sources),
                                      subject->about().baseline_p)
                     : asked.asks_model() ? model_table(open, own, has_size)
                                          : speedup_table(*subject);
        part.summary.insert(part.summary.begin(), facts.summary.begin(), facts.summary.end());

        Names key;
        std::ranges::transform(series.key, std::back_inserter(key), [](const Cell& cell) { return display(cell); });
        const bool is_further_kind = !named.insert(series.key).second && series.size_kind;
        for (const auto& [fact, value] : part.summary)
            result.table.summary.emplace_back(fact +
                                                  (is_further_kind ? " (" + to_string(*series.size_kind) + ")" : "") +
                                                  (keys.size() == 1 ? "" : " of " + join(key, " ")),
                                              value);
        if (series.size_kind) part.columns.emplace_back("sizes");
        for (auto& row : part.rows) {
            if (!has_size) row.front() = {};
            if (series.size_kind) row.emplace_back(to_string(*series.size_kind));
        }
        add_series_rows(result.table, read.by, series.key, part);
        baselines.insert(query.weak ? weak_baseline : subject->about().baseline);
    }
    for (const double size : asked.sizes) {
        const auto knows_it = [&](const FileSeries::One& series) {
            return series.size_kind.value_or(size_kind(size)) == size_kind(size);
        };
        if (std::ranges::none_of(read.all, knows_it))
            throw InputError(
                fmt::format("there is no prediction at n = {:.15g}: {}", size, unmeasured(size_kind(size))));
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
    if (!read.input.reproduced.empty())
        summary.emplace_back("reproduces", "the file's own " + join(read.input.reproduced, " and "));
    if (query.weak)
        summary.emplace_back(
            "work", !work_sources.empty() ? join({work_sources.begin(), work_sources.end()}, "; ") : query.work);
    if (read.columns.size == "batch") summary.emplace_back("n_counts", "the batch");
    if (!std::ranges::all_of(read.input.snapshot.points, &Point::has_unit))
        summary.emplace_back("time_unit", "unknown, so `seconds` is in the file's own unit; --time-unit states it");
    result.brief = brief_columns(result.table, asked, baselines.size() == 1);
    return result;
}

}  // namespace isoscope
