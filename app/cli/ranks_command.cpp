#include "app/cli/verify.hpp"
#include "core/analysis/forecast.hpp"
#include "core/analysis/rank_scalability.hpp"
#include "core/analysis/scalability_tables.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/measure/rank_calibration.hpp"
#include "core/workload/distributed.hpp"

namespace isoscope {
namespace {

using Counts = std::vector<std::int64_t>;

struct Options {
    std::string study;
    Selection selection;
    std::string n;
    std::string ranks;
    std::string efficiency;
    std::string costs = "calibrated";
    bool calibrate = false;
    SweepOptions sweep;
};

/// The one transform that the selection means, which may so far have only its calibration. Its points are in `all`.
Family chosen_family(const Snapshot& all, const Selection& selection) {
    Snapshot named{all.systems};
    for (Point point : all.points) {
        if (point.setup.is_foreign()) continue;
        const auto& distribution = find_workload(point.problem.workload).distribution;
        if (!distribution || distribution->algorithm == RankAlgorithm::exchange) continue;
        point.problem.workload =
            std::ranges::find_if(workloads(), [&](const Workload& workload) {
                return workload.distribution && workload.distribution->algorithm == distribution->algorithm;
            })->name;
        named.points.push_back(std::move(point));
    }
    if (named.points.empty())
        throw InputError(
            "the study has nothing that ran on ranks: measure a transform on mpi, or calibrate with --workload, --n "
            "and --ranks");
    narrow(named, selection);
    require_one_kind(named);
    const Point& one = *std::ranges::find_if(named.points, &Point::usable);
    for (const Family& family : find_families(all)) {
        if (family.system == one.system && would_hold(family, one.problem, one.setup)) return family;
    }
    return {.system = one.system, .problem = one.problem, .planner = one.setup.planner};
}

Outcome calibrate(const Options& options, const Counts& sizes, const Counts& ranks) {
    const Interruption interruption;
    const Selection& selection = options.selection;
    SweepOptions sweep = options.sweep;
    std::vector<Task> tasks;
    if (!sizes.empty() && !ranks.empty() && !selection.workload.empty()) {
        const Workload& workload = find_workload(selection.workload);
        const std::string planner =
            one_of(selection.planner.empty() ? "measure" : selection.planner, planner_rigours, "planner");
        tasks = plan_rank_calibration(
            {.problem = {.workload = workload.name,
                         .precision = parse_precision(selection.precision.empty() ? "f32" : selection.precision)},
             .planner = workload.uses_fft_library ? planner : ""},
            sizes, ranks);
        sweep.system = selection.system;
        if (looks_like_study(options.study))
            sweep.same_system =
                std::ranges::count(Study::open(options.study).snapshot().systems, sweep.system, &System::name) > 0;
    } else {
        const Snapshot snapshot = Study::open(options.study).snapshot();
        const Family family = chosen_family(snapshot, selection);
        tasks = plan_rank_calibration(family, sizes, ranks);
        sweep.system = family.system;
        sweep.same_system = true;
    }
    Host host;
    return outcome_of(run_points(options.study, host, tasks, sweep, interruption));
}

Table time_table(const RankModel& model, const Family& family, const Counts& sizes, const Counts& ranks) {
    std::map<std::pair<std::int64_t, std::int64_t>, const Point*> runs;
    const auto is_wanted = [](const Counts& list, std::int64_t value) {
        return list.empty() || std::ranges::count(list, value) > 0;
    };
    for (const auto n : sizes) {
        for (const auto p : ranks) runs[{n, p}] = nullptr;
    }
    for (const Point* point : family.points) {
        if (is_wanted(sizes, point->problem.n) && is_wanted(ranks, point->setup.ranks))
            runs[{point->problem.n, point->setup.ranks}] = point;
    }
    if (runs.empty()) throw InputError("no such run is in the study: give both --n and --ranks to predict one");

    Table table{.columns = {"n", "p", "predicted_seconds", "predicted_communication_seconds", "predicted_efficiency",
                            "extrapolated", "seconds", "communication_seconds", "origin", "time_error", "reason"}};
    std::vector<double> errors;
    for (const auto& [key, run] : runs) {
        const auto [n, p] = std::pair<double, double>(key);
        const auto [seconds, communication] = model.at(n, p);
        const Estimate efficiency = relative_to(model.at(n, 1).seconds, n, seconds, p).efficiency;
        auto& row = table.rows.emplace_back(std::vector<Cell>{
            key.first, key.second, number_cell(seconds.value), number_cell(communication),
            number_cell(efficiency.value), seconds.exists() ? Cell{efficiency.extrapolated} : Cell{}});
        if (run != nullptr) {
            errors.push_back(seconds.value / run->time.median - 1);
            row.insert(row.end(), {run->time.median, number_cell(run->communication_seconds), to_string(run->origin),
                                   number_cell(errors.back())});
        }
        row.resize(table.columns.size() - 1);
        row.push_back(text_cell(seconds.note));
    }
    const Accuracy accuracy = accuracy_of(errors);
    table.summary = {{"median_error", number_cell(accuracy.median)},
                     {"90th_percentile_error", number_cell(accuracy.ninetieth_percentile)}};
    return table;
}

Table required_sizes(const RankModel& model, const Family& family, const Counts& ranks,
                     const std::vector<double>& targets) {
    constexpr double most_n = 0x1p60;
    if (ranks.empty()) throw InputError("give the --ranks to find the sizes for");
    return isoefficiency_table(*rank_scalability(model, family, {ranks.begin(), ranks.end()}, 2, most_n), targets);
}

Outcome model_ranks(const Options& options) {
    const Counts sizes = options.n.empty() ? Counts{} : parse_counts(options.n, "n");
    const Counts ranks = options.ranks.empty()
                             ? Counts{}
                             : parse_counts(options.ranks, "ranks", options.calibrate ? max_threads : 1 << 30);
    check_row_count(sizes.size(), ranks.size());
    if (options.calibrate) return calibrate(options, sizes, ranks);

    const Snapshot snapshot = Study::open(options.study).snapshot();
    const Family family = chosen_family(snapshot, options.selection);
    const RankModel model(snapshot, family, parse_rank_costs(options.costs));
    const auto& textbook = model.textbook();
    if (!textbook) throw InputError(model.objection());
    Table table = options.efficiency.empty()
                      ? time_table(model, family, sizes, ranks)
                      : required_sizes(model, family, ranks, parse_efficiencies(options.efficiency));
    const auto [tc, ts, tw] = textbook->costs();
    table.summary.insert(table.summary.begin(), {{"model", model.formula().text},
                                                 {"baseline", "the same algorithm on one rank"},
                                                 {"tc", tc},
                                                 {"ts", ts},
                                                 {"tw", tw}});
    return {table};
}

}  // namespace

Command ranks_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    options->sweep.measure.sampling.budget_seconds = calibration_budget_seconds;
    app.add_option("study", options->study, "The study")->required();
    auto* n = app.add_option("--n", options->n, "LIST of sizes; those that ran if not given");
    app.add_option("--ranks", options->ranks, "LIST of ranks; those that ran if not given");
    auto* efficiency =
        app.add_option("--efficiency", options->efficiency, "LIST of efficiencies, to find the smallest n for")
            ->excludes(n);
    app.add_option("--costs", options->costs, "calibrated: they depend on size; textbook: three constants")
        ->capture_default_str();
    auto* calibrates = app.add_flag("--calibrate", options->calibrate,
                                    "Time the local stages and pairwise exchanges that the model needs")
                           ->excludes(efficiency);
    app.add_flag("--again", options->sweep.again, "Add samples to a calibration that is finished")->needs(calibrates);
    add_sampling_options(app, options->sweep);
    add_launch_options(app, options->sweep.measure.launch);
    for (const char* flag : {"--latency", "--bandwidth", "--node-speed", "--simulate"})
        app.remove_option(app.get_option(flag));
    for (const char* flag : {"--budget", "--rounds", "--launcher", "--hostfile"})
        app.get_option(flag)->needs(calibrates);
    add_selection_options(app, options->selection);
    for (const char* flag : {"--placement", "--memory"}) app.remove_option(app.get_option(flag));
    app.footer(R"(Examples:
  isoscope-cli ranks my.isoscope --workload fft-transpose --calibrate
  isoscope-cli ranks my.isoscope --workload fft-transpose
  isoscope-cli ranks my.isoscope --workload fft-transpose --ranks 4:256:x4 --efficiency 0.7)");
    return [options] { return model_ranks(*options); };
}

}  // namespace isoscope
