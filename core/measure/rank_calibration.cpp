#include "core/measure/rank_calibration.hpp"

#include <bit>
#include <set>

#include "core/base/error.hpp"
#include "core/workload/distributed.hpp"

namespace isoscope {
namespace {

/// On one rank, they are those of two.
std::vector<MessageSet> messages_to_time(const Problem& problem, const Setup& setup) {
    const Distribution distribution = find_workload(problem.workload).distribution.value();
    const int ranks = std::max(setup.ranks(), 2);
    if (!distribution.has_grid())
        return messages_of(distribution.algorithm, problem.precision, static_cast<double>(problem.n), ranks);
    const GridPlan plan(problem, grid_of(problem, ranks, setup.ranks() > 1 ? setup.word(setting::grid) : ""));
    return plan.messages(true);
}

}  // namespace

std::vector<Task> plan_rank_calibration(const Series& series, std::vector<std::int64_t> sizes,
                                        std::vector<std::int64_t> ranks) {
    const auto& distribution = series.workload().distribution;
    const Workload* local = distribution ? muted_workload(distribution->algorithm) : nullptr;
    if (!distribution || local == nullptr)
        throw InputError("there is no model of " + series.problem.workload + " on ranks to calibrate");
    const bool own_sizes = sizes.empty();
    const bool own_ranks = ranks.empty();
    for (const Point* point : series.points) {
        if (own_sizes) sizes.push_back(point->problem.n);
        if (own_ranks) ranks.push_back(point->setup.ranks());
    }
    const Precision precision = series.problem.precision;
    std::set<Task> tasks;
    for (const std::int64_t count : std::set(ranks.begin(), ranks.end())) {
        const int p = static_cast<int>(count);
        // Even a model of one rank has messages to predict.
        const int pairing = std::max(2, static_cast<int>(std::bit_floor(static_cast<unsigned>(p))));
        const auto add_exchange = [&](std::int64_t points, const char* workload = "exchange") {
            tasks.insert({{workload, points, 1, precision}, solo_setup("mpi", pairing)});
        };
        const Setup setup = Setup{"mpi", series.variants}.with(setting::ranks, p);
        for (const std::int64_t n : std::set(sizes.begin(), sizes.end())) {
            Problem problem = series.problem;
            problem.workload = local->name;
            problem.n = n;
            if (!rank_objection(problem, p, setup.word(setting::grid)).empty()) continue;
            tasks.insert({problem, setup});
            for (const MessageSet& sent : messages_to_time(problem, setup)) {
                const std::int64_t points = std::max<std::int64_t>(2, std::llround(sent.points));
                add_exchange(points);
                if (sent.turns > 1) add_exchange(points, "exchange-overlapped");
                if (sent.is_cold) add_exchange(points, "exchange-cold");
                for (std::int64_t shorter = 1; shorter < points; shorter *= 8) add_exchange(shorter);
            }
        }
    }
    if (tasks.empty())
        throw InputError("there is nothing to calibrate: give sizes and ranks that " + series.problem.workload +
                         " can run");
    return {tasks.begin(), tasks.end()};
}

std::vector<Task> with_calibration(std::span<const Task> tasks) {
    std::vector<Task> all;
    std::set<Task> listed;
    for (const Task& task : tasks) {
        if (listed.insert(task).second) all.push_back(task);
        const auto& distribution = find_workload(task.problem.workload).distribution;
        if (!distribution || distribution->calibrates() || muted_workload(distribution->algorithm) == nullptr ||
            !rank_objection(task.problem, task.setup.ranks(), task.setup.word(setting::grid)).empty())
            continue;
        for (const Task& part : plan_rank_calibration(series_of("", task), {task.problem.n}, {task.setup.ranks()})) {
            if (listed.insert(part).second) all.push_back(part);
        }
    }
    return all;
}

}  // namespace isoscope
