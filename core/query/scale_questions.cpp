#include "core/query/scale_questions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/network/network_model.hpp"
#include "core/analysis/scaling/finding.hpp"
#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/base/value_list.hpp"
#include "core/query/file_series.hpp"

namespace isoscope {
namespace {

Link link_of(const ScaleQuery& query) {
    Link link{NAN, NAN};
    if (const auto preset = query.link.size() == 1 ? link_preset(query.link.front()) : std::nullopt) {
        link = *preset;
    } else if (!query.link.empty()) {
        if (!std::filesystem::exists(query.link.front()))
            throw InputError(fmt::format("--link takes a study, OSU results or one of {}, not '{}'",
                                         join(link_preset_names(), ", "), query.link.front()));
        link = link_of(read_link_costs(query.link, "", Precision::f32));
    }
    link = {query.latency_seconds.value_or(link.latency_seconds), query.bytes_a_second.value_or(link.bytes_a_second),
            query.latency_seconds || query.bytes_a_second ? "" : link.source};
    if (std::isnan(link.latency_seconds + link.bytes_a_second))
        throw InputError("a network needs --latency and --bandwidth, or a --link that has both");
    return link;
}

void add_network_facts(Table& table, const CostFormula& formula, const Link& link, const Questions& asked,
                       const Scalability& subject) {
    const auto& about = subject.about();
    auto& facts = table.summary;
    facts.insert(facts.begin(), {{"formula", formula.formula().text},
                                 {"network", to_words(formula.wiring()) + ", with " + link.words()}});
    const auto [by_latency, by_bandwidth] = formula.orders();
    if (!by_latency.empty()) facts.emplace_back("growth_for_latency", by_latency);
    if (!by_bandwidth.empty()) facts.emplace_back("growth_for_bandwidth", by_bandwidth);

    const double p = asked.counts.empty() ? about.machines.back().p : std::ranges::max(asked.counts);
    const double target = asked.targets.empty() ? 0.5 : asked.targets.front();
    const double sought = asked.sizes.empty() && !asked.targets.empty()
                              ? find(subject, target, subject.nearest_machine(p)).cause_size
                              : NAN;
    const double size = sought > 0            ? sought
                        : asked.sizes.empty() ? counted_size(*formula.series().points.back())
                                              : asked.sizes.back();
    const NetworkMargin margin = network_margin(formula, link, size, p, target);
    // A finding has those words already.
    if (!(sought > 0))
        facts.emplace_back("faster_network",
                           fmt::format("For {:g}% on p = {:g}: {}", 100 * target, p, about.remark(size, p, target)));
    facts.insert(facts.end(), {{"ideal_efficiency", number_cell(margin.ideal_efficiency)},
                               {"most_latency", number_cell(margin.most_latency_seconds)},
                               {"least_bandwidth", number_cell(margin.least_bytes_a_second)}});
}

}  // namespace

Questions::Questions(const ScaleQuery& query) {
    if (!query.efficiency.empty()) targets = parse_efficiencies(query.efficiency);
    if (!query.p.empty()) std::ranges::copy(parse_counts(query.p, "--p"), std::back_inserter(counts));
    if (!query.n.empty()) sizes = parse_reals(query.n, "--n");
    if (!sizes.empty() && std::ranges::min(sizes) <= 0) throw InputError("--n must be above zero");
    if (!query.formula.empty() && !asks_model()) throw InputError("--formula needs --efficiency, --n or --p");
}

Table model_table(const OnCounts& open, const Questions& asked, bool has_size) {
    if (has_size && asked.sizes.empty() && !asked.targets.empty())
        return isoefficiency_table(*open(asked.counts), asked.targets, asked.counts);
    const Scalability::About own = open({})->about();
    const auto sizes = asked.sizes.empty() ? own.sizes : asked.sizes;
    if (asked.targets.empty()) return prediction_table(*open(asked.counts), sizes, asked.counts);
    return processors_table(open, sizes, asked.targets, asked.counts);
}

Names brief_columns(const Table& table, const Questions& asked, bool has_one_baseline) {
    Names left_out = asked.asks_model() ? Names{"upper_bound",   "n_over_timed",   "bytes",
                                                "next_p",        "speedup_low",    "speedup_high",
                                                "fastest_p_low", "fastest_p_high", "fastest_core_hours"}
                                        : Names{"efficiency_low", "efficiency_high"};
    if (has_one_baseline) left_out.emplace_back("baseline_p");
    Names brief;
    std::ranges::copy_if(table.columns, std::back_inserter(brief),
                         [&](const std::string& name) { return std::ranges::count(left_out, name) == 0; });
    return brief;
}

Answer network_answer(const ScaleQuery& query, const Asker& asker) {
    if (query.weak || !query.formula.empty() || query.baseline > 0)
        throw InputError("--weak, --formula and --baseline do not apply on a network");
    const Questions asked(query);
    const Link link = link_of(query);
    const auto wiring =
        static_cast<Wiring>(std::ranges::find(wiring_names, one_of(query.topology.empty() ? "full" : query.topology,
                                                                   wiring_names, "topology")) -
                            wiring_names.begin());
    Warnings warnings;
    const Snapshot study = query.file.read(warnings).snapshot;
    asker.warn_of(warnings);
    const auto all = counted_series(study);
    if (all.empty())
        throw InputError(query.file.path +
                         " has no counts of messages on two or more ranks: make them with isoscope-cli run --explain");
    Answer result;
    for (const CountedSeries& series : all) {
        const auto formula = std::make_shared<const CostFormula>(series, wiring, query.work);
        const OnCounts open = [&](const std::vector<double>& counts) {
            return network_scalability(formula, link, counts);
        };
        Table part = model_table(open, asked, series.points.front()->problem.n > 0);
        add_network_facts(part, *formula, link, asked, *open(asked.counts));
        const std::string name = series.system + ": " + series.title;
        add_series_rows(result.table, all.size() > 1 ? Names{"series"} : Names{},
                        std::vector<Cell>(all.size() > 1 ? 1 : 0, name), part);
        for (const auto& [fact, value] : part.summary)
            result.table.summary.emplace_back(all.size() > 1 ? fact + " of " + name : fact, value);
    }
    result.brief = brief_columns(result.table, asked, true);
    return result;
}

}  // namespace isoscope
