#include "core/measure/sweep_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/device/cpu/fft_executors.hpp"
#include "core/device/cpu/fftw_plan.hpp"
#include "core/measure/plan_store.hpp"
#include "core/measure/split.hpp"

namespace isoscope {
namespace {

using SpeedKey = std::tuple<std::string, Precision, std::string>;

SpeedKey speed_key(const Problem& problem, const Setup& solo) {
    return {problem.workload, problem.precision, solo.sms() > 0 || solo.count() == 0 ? solo.device.name() : "cpu"};
}

double run_seconds(const Task& task, const std::map<SpeedKey, double>& speeds) {
    const bool memory_bound = find_workload(task.problem.workload).streams_memory;
    double total = 0;
    for (const Setup& solo : solo_setups(task.setup)) {
        const double guess =
            solo.threads() + solo.ranks() > 0 ? (memory_bound ? 1e10 : 4e10) : (memory_bound ? 1e11 : 1e13);
        // A step of a path costs about as much as a hundred operations.
        const double guessed = find_workload(task.problem.workload).work_unit == "FLOP" ? guess : guess / 100;
        const auto known = speeds.find(speed_key(task.problem, solo));
        total += (known != speeds.end() ? known->second : guessed) * std::max(solo.threads() + solo.ranks(), 1);
    }
    return work_of(task.problem) / total;
}

/// The threads that FFTW plans for: its own take only what our threads cannot share out.
int planned_threads(const Task& task) {
    return task.problem.batch < task.setup.threads() ? task.setup.threads() : std::max(task.setup.ranks(), 1);
}

/// For all of a point's visits.
double planning_seconds(const Task& task, const SweepOptions& sweep) {
    const auto& distribution = find_workload(task.problem.workload).distribution;
    // Our own algorithms on ranks plan two transforms, each small enough for the cache.
    const bool is_blocked = distribution && distribution->algorithm != Distribution::Algorithm::fftw;
    // The blocked passes need at most a few small plans.
    if (const std::string& library = task.setup.word(setting::library);
        library == "blocked" || (distribution && distribution->has_grid()) ||
        (library == "auto" && fft_libraries_to_try({task.problem, task.setup}) == Names{"blocked"}))
        return 0;
    const std::int64_t n = is_blocked ? std::min<std::int64_t>(task.problem.n, 1 << 15) : task.problem.n;
    const double search = std::min(expected_search_seconds(task.setup.word(setting::planner), n, planned_threads(task)),
                                   sweep.measure.plan_limit_for(task.setup));
    const bool is_repeated = search < sweep.measure.sampling.budget_seconds * quick_search_part;
    const bool has_blocks = is_blocked || (task.problem.batch > 1 && n <= 1024);
    return search * (has_blocks ? 2 : 1) * (is_repeated ? sweep.visit_rule().least : 1);
}

double warming_seconds(const Setup& setup, double budget_seconds) {
    const bool finds_shares = setup.word(setting::split) == "stealing" || setup.word(setting::split) == "calibration";
    return finds_shares ? warm_up_seconds(budget_seconds) : 0;
}

}  // namespace

std::map<Task, const Point*> points_by_task(const Snapshot& known, const std::string& system) {
    std::map<Task, const Point*> points;
    for (const Point& point : known.points) {
        if (point.system == system) points[{point.problem, point.setup}] = &point;
    }
    return points;
}

SweepEstimate estimate_sweep(std::span<const Task> tasks, const SweepOptions& sweep, const Snapshot& known,
                             const std::string& system) {
    const MeasureOptions& options = sweep.measure;
    const double visit_seconds = options.sampling.budget_seconds / sweep.visit_rule().most;
    const auto stored = points_by_task(
        known, options.launch.is_local() || (!tasks.empty() && tasks.front().setup.device.empty()) ? system : "");
    std::set<std::tuple<std::int64_t, Precision, std::string, int>> planned;
    const auto is_first_to_plan = [&](const Task& task) {
        return planned
            .emplace(task.problem.n, task.problem.precision, task.setup.word(setting::planner), planned_threads(task))
            .second;
    };
    std::map<SpeedKey, double> speeds;
    std::map<DeviceSet, int> whole_gpus;
    for (const Point& point : known.points) {
        if (point.system != system || point.status != Status::ok || point.setup.device.empty()) continue;
        if (point.lesser_rigour.empty()) is_first_to_plan({point.problem, point.setup});
        whole_gpus[point.setup.device] = std::max(whole_gpus[point.setup.device], point.setup.sms());
        if (point.setup.device.is_hybrid()) continue;
        double& speed = speeds[speed_key(point.problem, point.setup)];
        speed = std::max(speed, work_of(point.problem) / point.time.median /
                                    std::max(point.setup.threads() + point.setup.ranks(), 1));
    }

    constexpr double setup_bytes_a_second = 3e9;
    const double room = available_memory_bytes();
    SweepEstimate estimate{std::vector<double>(tasks.size())};
    int passes = 0;

    for (std::size_t i = 0; i < tasks.size(); ++i) {
        Task task = tasks[i];
        if (task.setup.sms() == 0) task.setup.set(setting::sms, whole_gpus[task.setup.device]);
        const bool is_program = task.setup.device.empty();
        const double bytes = is_program ? 0 : memory_needed_bytes(task.problem);
        const int visits = sweep.visits_due(stored.contains(task) ? stored.at(task) : nullptr);
        passes = std::max(passes, visits);
        if (visits == 0) {
            ++estimate.already_measured;
        } else if (is_program) {
            // Nothing is known of a program until it has run.
            estimate.task_seconds[i] = visit_seconds;
            estimate.seconds += visit_seconds * visits;
        } else if (bytes > room && (options.launch.is_local() || options.launch.is_simulated())) {
            ++estimate.beyond_memory;
        } else {
            const double run = run_seconds(task, speeds);
            const double runs = std::min(run * (task.setup.device.is_hybrid() ? 4 : 2), options.run_limit_seconds);
            const double start_seconds =
                (task.setup.ranks() > 0 ? 0.15 : 0.015) + warming_seconds(task.setup, visit_seconds);
            estimate.task_seconds[i] = start_seconds + options.sampling.budget_seconds / 2 / sweep.visit_rule().least +
                                       runs + bytes / setup_bytes_a_second +
                                       (is_first_to_plan(task) ? planning_seconds(task, sweep) / visits : 0);
            estimate.seconds += estimate.task_seconds[i] * visits;
            estimate.peak_bytes = std::max(estimate.peak_bytes, bytes);
        }
    }
    if (const auto left = static_cast<double>(tasks.size() - estimate.already_measured);
        sweep.follow > 0 && left > sweep.follow)
        estimate.seconds *= sweep.follow / left;
    estimate.seconds = std::max(estimate.seconds, (passes - 1) * sweep.pass_seconds);
    return estimate;
}

SweepClock::SweepClock(const SweepEstimate& estimate, const VisitSchedule& schedule)
    : task_seconds_(estimate.task_seconds), schedule_(schedule) {
    for (std::size_t task = 0; task < task_seconds_.size(); ++task)
        seconds_by_state_[owed_.emplace_back(schedule.owed(task))] += task_seconds_[task];
}

void SweepClock::visited(std::size_t task, double seconds, bool was_busy) {
    seconds_by_state_[owed_.at(task)] -= task_seconds_[task];
    seconds_by_state_[owed_[task] = schedule_.owed(task)] += task_seconds_[task];
    expected_so_far_ += task_seconds_[task];
    actual_so_far_ += seconds;
    ++visits_;
    busy_visits_ += was_busy ? 1 : 0;
}

double SweepClock::seconds_left() const {
    // One idle visit, and a second of trust in the estimate, keep the first few points from swinging it.
    const double busy_chance = busy_visits_ / (visits_ + 1);
    double expected = 0;
    for (const auto& [owed, seconds] : seconds_by_state_) expected += seconds * owed.attempts(busy_chance);
    return std::max(0.0, expected) * (actual_so_far_ + 1) / (expected_so_far_ + 1);
}

}  // namespace isoscope
