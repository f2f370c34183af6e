#include <algorithm>

#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "core/analysis/hypercube_scalability.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

struct Options {
    std::string algorithm = "binary-exchange";
    std::string topology = "hypercube";
    MppCosts costs{NAN, NAN, NAN};
    std::vector<std::string> link_from;
    std::string tc_from;
    Selection selection;
    std::string p;
    std::string n;
    std::string efficiency;
    bool gathers = false;
};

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
std::string read_link(const Options& options, Precision precision, MppCosts& costs) {
    const LinkCosts link = read_link_costs(options.link_from, options.selection.system, precision);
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

Outcome evaluate(const Options& options) {
    const MppAlgorithm& algorithm = find_mpp_algorithm(options.algorithm, options.topology);
    if (options.n.empty() && options.efficiency.empty())
        throw InputError("give --n for times, or --efficiency for the isoefficiency curve");
    MppCosts costs = options.costs;
    std::string tc_source;
    Precision precision =
        options.selection.precision.empty() ? Precision::f32 : parse_precision(options.selection.precision);
    if (!options.tc_from.empty()) {
        Selection selection = options.selection;
        selection.workload = algorithm.kind == MppKind::direct ? "dft" : "fft";
        Snapshot snapshot = read_study(options.tc_from, selection);
        std::erase_if(snapshot.points,
                      [](const Point& point) { return !point.setup.memory.empty() || point.setup.is_foreign(); });
        require_one_kind(snapshot);
        const MeasuredCost cost =
            measured_tc(snapshot.points, std::ranges::find_if(snapshot.points, &Point::usable)->system, algorithm.kind);
        costs.tc = cost.tc;
        tc_source = cost.source;
        precision = cost.precision;
    } else if (std::isnan(costs.tc)) {
        throw InputError("give --tc, or --tc-from a study");
    }
    const std::string link_source = options.link_from.empty() ? "" : read_link(options, precision, costs);
    if (std::isnan(costs.ts + costs.tw))
        throw InputError("give --ts and --tw, or --link-from files that have a latency");
    const MppModel model(algorithm.kind, costs, options.gathers);
    const auto counts = parse_counts(options.p, "p");
    const bool solves = options.n.empty();
    const auto arguments = solves ? parse_efficiencies(options.efficiency) : parse_reals(options.n, "n");
    if (std::ranges::min(arguments) <= 0) throw InputError("n must be above zero");
    check_row_count(counts.size(), arguments.size());

    Table table{
        .columns = {"n", "log2_n", "p", "seconds", "speedup", "efficiency", "overhead_seconds", "origin", "reason"},
        .summary = {{"model", model.formula().text},
                    {"baseline", "the same algorithm on one processor"},
                    {"tc", costs.tc},
                    {"tc_source", text_cell(tc_source)},
                    {"ts", costs.ts},
                    {"tw", costs.tw},
                    {"link_source", text_cell(link_source)},
                    {"threshold", number_cell(model.threshold())}}};
    if (solves)
        table.columns.insert(table.columns.end(), {"target_efficiency", "limited_by_concurrency", "work_growth"});
    std::vector<std::string> objections;
    for (const double argument : arguments) {
        for (const auto count : counts) {
            const auto p = static_cast<double>(count);
            const std::string why = solves ? model.objection(p) : model.objection(std::log2(argument), p);
            if (!why.empty()) objections.push_back(why);
            const double log2_n = !solves       ? std::log2(argument)
                                  : why.empty() ? model.isoefficiency_log2_n(argument, p)
                                                : NAN;
            auto& row =
                table.rows.emplace_back(run_cells(model, solves ? std::exp2(log2_n) : argument, p, log2_n, why));
            if (solves)
                row.insert(row.end(), {argument, why.empty() ? Cell{log2_n == model.least_log2_n(p)} : Cell{},
                                       model.growth(argument)});
        }
    }
    if (objections.size() == table.rows.size()) throw InputError(objections.front());
    return {table};
}

}  // namespace

Command mpp_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    app.add_option("--algorithm", options->algorithm, "binary-exchange, transpose or direct")->capture_default_str();
    app.add_option("--topology", options->topology, "hypercube, or mesh for binary-exchange")->capture_default_str();
    auto* tc = app.add_option("--tc", options->costs.tc, "Seconds for one point's update");
    auto* study =
        app.add_option("--tc-from", options->tc_from, "A study whose one-thread CPU points give t_c")->excludes(tc);
    app.add_option("--ts", options->costs.ts, "Seconds to start a message");
    app.add_option("--tw", options->costs.tw, "Seconds to send one complex point");
    app.add_option("--link-from", options->link_from,
                   "OSU latency and bandwidth files, or a study with those or with exchanges, for t_s and t_w");
    app.add_option("--p", options->p, "LIST of processor counts")->required();
    auto* n = app.add_option("--n", options->n, "LIST of sizes");
    app.add_option("--efficiency", options->efficiency, "LIST of efficiencies, to find the smallest n for")
        ->excludes(n);
    app.add_flag("--gather", options->gathers, "Add the time to gather the result on one processor");
    add_selection_options(app, options->selection);
    for (const char* flag : {"--placement", "--planner"}) app.get_option(flag)->needs(study);
    for (const char* flag : {"--workload", "--memory"}) app.remove_option(app.get_option(flag));
    app.footer(R"(Examples:
  isoscope-cli mpp --tc 2e-9 --ts 25e-9 --tw 4e-9 --p 2^2:2^10:x4 --n 2^20
  isoscope-cli mpp --algorithm transpose --tc-from my.isoscope --ts 1e-6 --tw 1e-9 --p 4,64,1024 --efficiency 0.5,0.8)");
    return [options] { return evaluate(*options); };
}

}  // namespace isoscope
