#include "core/query/mpp.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/scaling/finding.hpp"
#include "core/analysis/scaling/hypercube_scalability.hpp"
#include "core/analysis/scaling/model_scalability.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

std::vector<Cell> run_cells(const MppModel& model, double n, double p, double log2_n, const std::string& objection) {
    if (!objection.empty()) return {number_cell(n), number_cell(log2_n), number_cell(p), {}, {}, {}, {}, {}, objection};
    const MppRun run = model.run(log2_n, p);
    const bool overflows = !std::isfinite(n) || !std::isfinite(run.seconds + run.overhead_seconds);
    return {number_cell(n),
            number_cell(log2_n),
            number_cell(p),
            number_cell(run.seconds),
            number_cell(run.speedup),
            number_cell(run.efficiency),
            number_cell(run.overhead_seconds),
            to_string(Origin::analytic),
            text_cell(overflows ? "too large for a double: see log2_n" : "")};
}

/// What the user gave stays.
std::string read_link(const MppQuery& query, Precision precision, MppCosts& costs) {
    const LinkCosts link = read_link_costs(query.link_from, selected(query.selection, "system"), precision);
    std::string source = link.source;
    for (const auto& [name, cost, measured] : {std::tuple{"t_s", &costs.ts, link.ts}, {"t_w", &costs.tw, link.tw}}) {
        if (std::isnan(*cost)) {
            *cost = measured;
        } else {
            source += fmt::format("; the {} that was given is used", name);
        }
    }
    return source;
}

/// The columns of either kind of model, with a row for each size or efficiency at each p.
Table rows_for(const MppQuery& query, const std::function<std::vector<Cell>(double argument, double p)>& row_at) {
    const auto counts = parse_counts(query.p, "p");
    const auto arguments = query.n.empty() ? parse_efficiencies(query.efficiency) : parse_reals(query.n, "n");
    if (std::ranges::min(arguments) <= 0) throw InputError("n must be above zero");
    check_row_count(counts.size(), arguments.size());
    Table table{
        .columns = {"n", "log2_n", "p", "seconds", "speedup", "efficiency", "overhead_seconds", "origin", "reason"}};
    if (query.n.empty())
        table.columns.insert(table.columns.end(), {"target_efficiency", "limited_by_concurrency", "work_growth"});
    for (const double argument : arguments) {
        for (const auto count : counts) table.rows.push_back(row_at(argument, static_cast<double>(count)));
    }
    return table;
}

Table typed_table(const MppQuery& query) {
    const TypedModel model({query.formula, query.serial, parse_constants(query.set)});
    const bool solves = query.n.empty();
    Table table = rows_for(query, [&](double argument, double p) {
        const auto subject = typed_scalability("", model, 16, {p, 2 * p});
        const Estimate size = solves ? subject->required_size_on(argument, 0) : Estimate{argument};
        const double n = size.value;
        const Performance run = size.exists() ? subject->predict(n, 0) : Performance::none(n, size.note);
        std::vector<Cell> row{number_cell(n),
                              number_cell(std::log2(n)),
                              number_cell(p),
                              number_cell(run.seconds.value),
                              number_cell(run.speedup.value),
                              number_cell(run.efficiency.value),
                              number_cell(p * run.seconds.value - model.serial_seconds(n).value),
                              text_cell(run.seconds.exists() ? to_string(Origin::analytic) : ""),
                              text_cell(size.is_bound ? size.note : run.efficiency.note)};
        if (solves)
            row.insert(row.end(),
                       {argument, Cell{}, text_cell(growth_between(*subject, argument, 0, 1).exponent_text())});
        return row;
    });
    table.summary = {{"model", model.formula().text},
                     {"baseline", model.baseline()},
                     {"constants", text_cell(constants_text(model.constants()))}};
    return table;
}

}  // namespace

Answer answer(const MppQuery& query, const Asker& /*asker*/) {
    const MppAlgorithm& algorithm = find_mpp_algorithm(query.algorithm, query.topology);
    if (query.n.empty() && query.efficiency.empty())
        throw InputError("give --n for times, or --efficiency for the isoefficiency curve");
    if (!query.formula.empty()) return {typed_table(query)};
    MppCosts costs = query.costs;
    std::string tc_source;
    Precision precision = selected(query.selection, "precision").empty()
                              ? Precision::f32
                              : parse_precision(selected(query.selection, "precision"));
    if (!query.tc_from.empty()) {
        Selection selection = query.selection;
        selection["workload"] = workload_of(algorithm.kind);
        Snapshot snapshot = read_study(query.tc_from, selection);
        std::erase_if(snapshot.points,
                      [](const Point& point) { return point.setup.threads() == 0 || point.setup.device.is_hybrid(); });
        require_one_kind(snapshot);
        const MeasuredCost cost =
            measured_tc(snapshot.points, std::ranges::find_if(snapshot.points, &Point::usable)->system, algorithm.kind);
        costs.tc = cost.tc;
        tc_source = cost.source;
        precision = cost.precision;
    } else if (std::isnan(costs.tc)) {
        throw InputError("give --tc, or --tc-from a study");
    }
    const std::string link_source = query.link_from.empty() ? "" : read_link(query, precision, costs);
    if (std::isnan(costs.ts + costs.tw))
        throw InputError("give --ts and --tw, or --link-from files that have a latency");
    const MppModel model(algorithm.kind, costs, query.gathers);
    const bool solves = query.n.empty();
    std::vector<std::string> objections;
    Table table = rows_for(query, [&](double argument, double p) {
        const std::string why = solves ? model.objection(p) : model.objection(std::log2(argument), p);
        if (!why.empty()) objections.push_back(why);
        const double log2_n = !solves       ? std::log2(argument)
                              : why.empty() ? model.isoefficiency_log2_n(argument, p)
                                            : NAN;
        auto row = run_cells(model, solves ? std::exp2(log2_n) : argument, p, log2_n, why);
        if (solves)
            row.insert(row.end(), {argument, why.empty() ? Cell{log2_n == model.least_log2_n(p)} : Cell{},
                                   model.growth(argument)});
        return row;
    });
    table.summary = {{"model", model.formula().text},
                     {"baseline", "the same algorithm on one processor"},
                     {"tc", costs.tc},
                     {"tc_source", text_cell(tc_source)},
                     {"ts", costs.ts},
                     {"tw", costs.tw},
                     {"link_source", text_cell(link_source)},
                     {"threshold", number_cell(model.threshold())}};
    if (objections.size() == table.rows.size()) throw InputError(objections.front());
    return {table};
}

}  // namespace isoscope
