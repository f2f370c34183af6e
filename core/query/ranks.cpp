#include "core/query/ranks.hpp"

#include "core/analysis/hybrid/forecast.hpp"
#include "core/analysis/ranks/rank_scalability.hpp"
#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/space/sweep_request.hpp"
#include "core/workload/distributed.hpp"

namespace isoscope {
namespace {

using Counts = std::vector<std::int64_t>;

/// The one transform that the selection means, which may so far have only its calibration. Its points are in `all`.
Series chosen_series(const Snapshot& all, const Selection& selection) {
    Snapshot named{all.systems};
    for (Point point : all.points) {
        if (point.setup.ranks() == 0) continue;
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
    // The runs of every kind of size, under the most usual kind.
    Series chosen = series_of(one.system, {one.problem, one.setup});
    for (const Point& point : named.points) {
        if (point.usable() && size_kind(point.problem.n) < size_kind(chosen.problem.n)) chosen.problem = point.problem;
    }
    for (const Point& point : all.points) {
        if (point.usable() && point.system == one.system && chosen.would_hold(point.problem, point.setup.settings) &&
            is_plain(point.setup))
            chosen.points.push_back(&point);
    }
    return chosen;
}

Answer calibrate(const RanksQuery& query, const Selection& selection, const Counts& ranks, const Asker& asker) {
    SweepOptions sweep = query.sweep;
    std::vector<Task> tasks;
    if (!query.sizes.empty() && !ranks.empty() && !selected(selection, "workload").empty()) {
        SweepRequest request = selection;
        request.erase("system");
        request.erase(setting::proportions.name);
        if (query.sizes.side.empty()) request.erase(setting::dims.name);
        request.insert(
            {{"device", "mpi"}, {"n", query.sizes.n}, {"side", query.sizes.side}, {"shape", query.sizes.shape}});
        const Series series = series_of("", plan_sweep(request, 1).front());
        tasks = plan_rank_calibration(series, query.sizes.points(series.problem.proportions), ranks);
        sweep.system = selected(selection, "system");
        if (looks_like_study(query.study))
            sweep.same_system =
                std::ranges::count(Study::open(query.study).snapshot().systems, sweep.system, &System::name) > 0;
    } else {
        const Snapshot snapshot = Study::open(query.study).snapshot();
        const Series series = chosen_series(snapshot, selection);
        tasks = plan_rank_calibration(series, query.sizes.points(series.problem.proportions), ranks);
        sweep.system = series.system;
        sweep.same_system = true;
    }
    Host host;
    return answer_of(run_points(query.study, host, tasks, sweep, asker));
}

Table time_table(const Snapshot& snapshot, const Series& series, RankCosts costs, const Counts& sizes,
                 const Counts& ranks) {
    std::map<std::pair<std::int64_t, std::int64_t>, const Point*> runs;
    const auto is_wanted = [](const Counts& list, std::int64_t value) {
        return list.empty() || std::ranges::count(list, value) > 0;
    };
    for (const auto n : sizes) {
        for (const auto p : ranks) runs[{n, p}] = nullptr;
    }
    for (const Point* point : series.points) {
        if (is_wanted(sizes, point->problem.n) && is_wanted(ranks, point->setup.ranks()))
            runs[{point->problem.n, point->setup.ranks()}] = point;
    }
    if (runs.empty()) throw InputError("no such run is in the study: give both --n and --ranks to predict one");

    Table table{.columns = {"n", "p", "predicted_seconds", "predicted_communication_seconds", "predicted_efficiency",
                            "extrapolated", "seconds", "communication_seconds", "origin", "time_error", "shape", "grid",
                            "reason"}};
    std::vector<double> errors;
    std::map<SizeKind, RankModel> models;
    for (const auto& [key, run] : runs) {
        const auto [n, p] = std::pair<double, double>(key);
        const Series of_size = series_of(series.system, {series.problem_at(n), {"mpi", series.variants}});
        const RankModel& model = models.try_emplace(size_kind(n), snapshot, of_size, costs).first->second;
        const auto [seconds, communication] = model.at(n, p);
        const Estimate efficiency = relative_to(model.at(n, 1).seconds, n, seconds, p).efficiency;
        auto& row = table.rows.emplace_back(std::vector<Cell>{
            key.first, key.second, number_cell(seconds.value), number_cell(communication),
            number_cell(efficiency.value), seconds.exists() ? Cell{efficiency.extrapolated} : Cell{}});
        if (run != nullptr) {
            errors.push_back(seconds.value / run->time.median - 1);
            row.insert(row.end(), {run->time.median, number_cell(run->readings[reading::communication_seconds]),
                                   to_string(run->origin), number_cell(errors.back())});
        }
        row.resize(table.columns.size() - 3);
        row.push_back(setting::shape.get(of_size.problem, {}));
        row.push_back(series.workload().distribution.value().has_grid() ? Cell{to_string(model.plan_at(n, p).grid())}
                                                                        : Cell{});
        row.push_back(text_cell(seconds.note));
    }
    const Accuracy accuracy = accuracy_of(errors);
    table.summary = {{"median_error", number_cell(accuracy.median)},
                     {"90th_percentile_error", number_cell(accuracy.ninetieth_percentile)}};
    return table;
}

Table required_sizes(const RankModel& model, const Series& series, const Counts& ranks,
                     const std::vector<double>& targets) {
    constexpr double most_n = 0x1p60;
    if (ranks.empty()) throw InputError("give the --ranks to find the sizes for");
    std::vector<double> rising(ranks.begin(), ranks.end());
    std::ranges::sort(rising);
    return isoefficiency_table(*rank_scalability(model, series, rising, 2, most_n), targets,
                               {ranks.begin(), ranks.end()});
}

}  // namespace

Answer answer(const RanksQuery& query, const Asker& asker) {
    const Selection selection = with_shape(query.selection, query.sizes);
    const Counts ranks =
        query.ranks.empty() ? Counts{} : parse_counts(query.ranks, "ranks", query.calibrate ? max_threads : 1 << 30);
    if (query.calibrate) return calibrate(query, selection, ranks, asker);

    const Snapshot snapshot = Study::open(query.study).snapshot();
    const Series series = chosen_series(snapshot, selection);
    const Counts sizes = query.sizes.points(series.problem.proportions);
    check_row_count(sizes.size(), ranks.size());
    const RankModel model(snapshot, series, parse_rank_costs(query.costs));
    const auto& textbook = model.textbook();
    if (!textbook) throw InputError(model.objection());
    Table table = query.efficiency.empty() ? time_table(snapshot, series, parse_rank_costs(query.costs), sizes, ranks)
                                           : required_sizes(model, series, ranks, parse_efficiencies(query.efficiency));
    const auto [tc, ts, tw] = textbook->costs();
    table.summary.insert(table.summary.begin(), {{"model", model.formula().text},
                                                 {"baseline", "the same algorithm on one rank"},
                                                 {"tc", tc},
                                                 {"ts", ts},
                                                 {"tw", tw}});
    if (!query.efficiency.empty() && series.workload().uses_fft_library)
        table.summary.emplace_back("sizes", to_string(size_kind(series.problem.n)));
    return {table};
}

}  // namespace isoscope
