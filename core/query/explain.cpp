#include "core/query/explain.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/causes/cause_tables.hpp"
#include "core/analysis/causes/causes_text.hpp"
#include "core/analysis/network/counted_series.hpp"
#include "core/base/value_list.hpp"
#include "core/query/file_series.hpp"

namespace isoscope {
namespace {

using Values = std::vector<double>;

Table of_timings(const TimedSeries& timed, const std::string& by, Values sizes, Values counts) {
    const auto subject = timed.scalability({.counts = counts});
    const auto all = breakdowns_at(*subject, {}, {});
    if (all.empty()) return {};
    const auto found = find_causes(*subject, sizes.empty() ? all.back().timing->size : sizes.back(),
                                   counts.empty() ? timed.timings().back().p : counts.back());
    if (by == "place" && found && sizes.empty()) sizes = {found->size};
    if (by == "place" && found && counts.empty()) counts = {found->p};
    Table table = by == "cause" ? cause_table(*subject, sizes, counts)
                                : (by == "place" ? place_table : pop_table)(breakdowns_at(*subject, sizes, counts));
    if (found) table.summary.emplace_back("finding", to_text(*found, subject->about()));
    if (found && found->explanation) {
        table.summary.emplace_back("probe", probe_remarks(*found->explanation));
        table.summary.emplace_back("probe_cost", found->explanation->probe_cost);
        table.summary.emplace_back("share_of_uneven_cores", found->uneven_cores);
    }
    return table;
}

}  // namespace

Answer answer(const ExplainQuery& query, const Asker& asker) {
    const std::string by = one_of(query.by, explain_choices, "value of --by");
    const Values sizes = query.n.empty() ? Values{} : parse_reals(query.n, "--n");
    Values counts;
    if (!query.p.empty()) std::ranges::copy(parse_counts(query.p, "--p"), std::back_inserter(counts));
    Warnings warnings;
    Answer result;
    const auto add = [&](const Names& names, const std::vector<Cell>& key, const Table& part) {
        if (part.rows.empty()) return;
        add_series_rows(result.table, names, key, part);
        Names words;
        std::ranges::transform(key, std::back_inserter(words), [](const Cell& cell) { return display(cell); });
        for (const auto& [fact, value] : part.summary)
            result.table.summary.emplace_back(words.empty() ? fact : fact + " of " + join(words, " "), value);
    };
    if (by == "traffic" || by == "messages") {
        const Snapshot study = query.file.read(warnings).snapshot;
        const auto all = counted_series(study);
        for (const CountedSeries& series : all)
            add(all.size() > 1 ? Names{"series"} : Names{},
                all.size() > 1 ? std::vector<Cell>{series.title} : std::vector<Cell>{},
                traffic_table(series, sizes, counts, by == "messages"));
    } else {
        const FileSeries read(query.file, false, warnings);
        for (const FileSeries::One& series : read.all)
            add(read.by, series.key, of_timings(series.timed, by, sizes, counts));
    }
    asker.warn_of(warnings);
    if (result.table.rows.empty())
        throw InputError(
            fmt::format("{} has nothing to explain by {}{}. That takes isoscope-cli run --explain, with a baseline and "
                        "more {} at one size",
                        query.file.path, by, sizes.empty() && counts.empty() ? "" : " at that n and p",
                        by == "traffic" || by == "messages" ? "ranks" : "processors"));
    return result;
}

}  // namespace isoscope
