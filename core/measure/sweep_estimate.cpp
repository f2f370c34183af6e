#include "core/measure/sweep_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/device/cpu/fftw_plan.hpp"
#include "core/measure/split.hpp"

namespace isoscope {
namespace {

using SpeedKey = std::tuple<std::string, Precision, std::string>;

SpeedKey speed_key(const Problem& problem, const Setup& solo) {
    return {problem.workload, problem.precision, solo.sms > 0 || solo.count() == 0 ? solo.device : "cpu"};
}

double run_seconds(const Task& task, const std::map<SpeedKey, double>& speeds) {
    const bool memory_bound = find_workload(task.problem.workload).streams_memory;
    double total = 0;
    for (const Setup& solo : solo_setups(task.setup)) {
        const double guess =
            solo.threads + solo.ranks > 0 ? (memory_bound ? 1e10 : 4e10) : (memory_bound ? 1e11 : 1e13);
        // A step of a path costs about as much as a hundred operations.
        const double guessed = find_workload(task.problem.workload).work_unit == "FLOP" ? guess : guess / 100;
        const auto known = speeds.find(speed_key(task.problem, solo));
        total += (known != speeds.end() ? known->second : guessed) * std::max(solo.threads + solo.ranks, 1);
    }
    return work_of(task.problem) / total;
}

double planning_seconds(const Task& task) {
    if (task.setup.planner.empty()) return 0;
    const double limit = planner_limit_seconds(task.setup.planner);
    return limit * std::min(1.0, std::sqrt(static_cast<double>(task.problem.n) / 65536));
}

double warming_seconds(const Setup& setup, double budget_seconds) {
    const bool finds_shares = setup.split == "stealing" || setup.split == "calibration";
    return finds_shares ? warm_up_seconds(budget_seconds) : 0;
}

}  // namespace

SweepEstimate estimate_sweep(std::span<const Task> tasks, const SweepOptions& sweep, const Snapshot& known,
                             const std::string& system) {
    const MeasureOptions& options = sweep.measure;
    const int rounds = sweep.rounds_to_run();
    std::set<Task> done;
    std::map<SpeedKey, double> speeds;
    std::map<std::string, int> whole_gpus;
    for (const Point& point : known.points) {
        if (point.system != system || point.status != Status::ok || point.setup.is_foreign()) continue;
        if (point.is_finished() && !sweep.again && !sweep.verify && options.launch.is_local())
            done.insert({point.problem, point.setup});
        whole_gpus[point.setup.device] = std::max(whole_gpus[point.setup.device], point.setup.sms);
        if (point.setup.is_hybrid()) continue;
        double& speed = speeds[speed_key(point.problem, point.setup)];
        speed = std::max(
            speed, work_of(point.problem) / point.time.median / std::max(point.setup.threads + point.setup.ranks, 1));
    }

    constexpr double setup_bytes_a_second = 1e9;
    const double room = available_memory_bytes();
    SweepEstimate estimate{std::vector<double>(tasks.size())};
    std::int64_t planned_n = 0;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        Task task = tasks[i];
        if (task.setup.sms == 0) task.setup.sms = whole_gpus[task.setup.device];
        const double bytes = memory_needed_bytes(task.problem);
        if (done.contains(task)) {
            ++estimate.already_measured;
        } else if (bytes > room && (options.launch.is_local() || options.launch.is_simulated())) {
            ++estimate.beyond_memory;
        } else {
            const double run = run_seconds(task, speeds);
            const double runs =
                run > options.run_limit_seconds ? options.run_limit_seconds : run * (task.setup.is_hybrid() ? 9 : 5);
            const bool plans = task.problem.n != planned_n || task.problem.batch < task.setup.threads;
            const double start_seconds = (task.setup.ranks > 0 ? 0.4 : 0.03) +
                                         warming_seconds(task.setup, options.sampling.budget_seconds / rounds);
            estimate.task_seconds[i] = start_seconds + options.sampling.budget_seconds / (rounds > 1 ? rounds : 4) +
                                       runs + bytes / setup_bytes_a_second +
                                       (plans ? planning_seconds(task) / rounds : 0);
            estimate.seconds += estimate.task_seconds[i] * rounds;
            estimate.peak_bytes = std::max(estimate.peak_bytes, bytes);
            if (!task.setup.planner.empty()) planned_n = task.problem.n;
        }
    }
    if (const auto left = static_cast<double>(tasks.size() - estimate.already_measured);
        sweep.follow > 0 && left > sweep.follow)
        estimate.seconds *= sweep.follow / left;
    return estimate;
}

void SweepClock::finished(std::size_t task, double seconds) {
    remaining_ -= task_seconds_.at(task);
    expected_so_far_ += task_seconds_.at(task);
    actual_so_far_ += seconds;
}

double SweepClock::seconds_left() const {
    // A second of trust in the estimate keeps the first few points from swinging it.
    return std::max(0.0, remaining_) * (actual_so_far_ + 1) / (expected_so_far_ + 1);
}

}  // namespace isoscope
