#include "core/measure/sweep.hpp"

#include <set>
#include <utility>

#include <malloc.h>

#include "core/base/error.hpp"
#include "core/base/sleep.hpp"
#include "core/base/text.hpp"
#include "core/measure/next_point.hpp"
#include "core/measure/plan_store.hpp"
#include "core/measure/sweep_estimate.hpp"
#include "core/measure/verification.hpp"

namespace isoscope {
namespace {

/// As the study will know them, each once. A simulation's times owe nothing to the planner.
std::vector<Task> as_stored(Host& host, std::span<const Task> asked, const Launch& launch) {
    std::vector<Task> tasks;
    std::set<Task> seen;
    for (Task task : asked) {
        if (launch.is_simulated()) task.setup.set(setting::planner, {});
        task = as_granted(host, task);
        if (seen.insert(task).second) tasks.push_back(task);
    }
    return tasks;
}

System system_for(Host& host, std::span<const Task> tasks, const MeasureOptions& options, const std::stop_token& stop) {
    std::set<DeviceSet> devices;
    for (const Task& task : tasks) devices.insert(task.setup.device);
    if (devices.contains({})) return system_of_program(options.launch, host.system({}));
    std::vector<DeviceName> members;
    for (const DeviceSet& device : devices) std::ranges::copy(device.members(), std::back_inserter(members));
    if (!options.launch.is_local() && devices != std::set<DeviceSet>{"mpi"})
        throw InputError("a sweep with a launcher, a host file or a simulation can have no device but mpi");
    const System here = host.system(members);
    return devices.contains("mpi") ? system_of_ranks(options.launch, here, options.run_limit_seconds, stop) : here;
}

/// The visits to a list of distinct tasks on one system.
class Sweep {
public:
    Sweep(Study& study, Host& host, const std::string& system, const SweepOptions& options,
          const SweepObserver& observer, const std::stop_token& stop)
        : study_(study),
          host_(host),
          system_(system),
          options_(options),
          observer_(observer),
          stop_(stop),
          plans_(study, system, host.device({"cpu"}), options.measure.sampling.budget_seconds * quick_search_part) {}

    SweepResult run(std::vector<Task> tasks) {
        tasks_ = std::move(tasks);
        ids_.resize(tasks_.size());
        earlier_.resize(tasks_.size());
        try {
            visit_all();
        } catch (const Cancelled&) {
            result_.cancelled = true;
        }
        collect_points();
        return std::move(result_);
    }

private:
    /// Only now, so that a long sweep's memory does not grow with its points.
    void collect_points() {
        std::map<std::int64_t, std::size_t> places;
        for (std::size_t i = 0; i < ids_.size(); ++i) places[ids_[i]] = i;
        result_.points.resize(ids_.size());
        study_.each_point([&](Point&& point) {
            if (const auto place = places.find(point.id); place != places.end())
                result_.points[place->second] = std::move(point);
        });
        for (auto& [i, point] : failures_) result_.points[i] = std::move(point);
        std::erase_if(result_.points, [](const Point& point) { return point.system.empty(); });
    }

    void visit_all() {
        const Snapshot known = study_.snapshot();
        if (options_.verify) {
            result_.predictions = predict_unseen(known, system_, tasks_);
            study_.record(result_.predictions);
        }
        const auto [least, most] = options_.visit_rule();
        VisitSchedule schedule(visits_due(known), most - least, options_.measure.sampling.budget_seconds, neighbours());
        SweepClock clock(estimate_sweep(tasks_, options_, known, system_), schedule);

        MeasureOptions method = options_.measure;
        method.sampling = for_one_visit(method.sampling, most);
        // Visits that follow each other at once would find the machine in the same state, so a pass lasts a while.
        const auto points = static_cast<double>(tasks_.size() - result_.reused);
        if (most > 1)
            method.sampling.least_part =
                std::clamp(1.0 * most / least / points, method.sampling.least_part * most / least, 1.0);

        std::map<int, std::int64_t> moments;
        while (const auto index = schedule.next()) {
            const std::size_t i = *index;
            if (schedule.passes() != pass_) begin_pass(schedule.passes());
            if (is_chosen_by_model(i)) choose_task(i);
            const double paced = (schedule.owed(i).left - 1) * options_.pass_seconds - pass_watch_.seconds();
            observer_.starting(tasks_[i], {schedule.done(), schedule.total(), std::max(clock.seconds_left(), paced)});
            if (stop_.stop_requested()) throw Cancelled();
            const Stopwatch watch;
            plans_.begin_visit(static_cast<int>(schedule.visits_made(i) % least) + 1);
            Measurement visit = measure(i, method);
            plans_.end_visit();
            const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
            for (Sample& sample : visit.samples)
                sample.moment = moments.try_emplace(schedule.passes(), now).first->second;
            // Small records between the freed buffers would keep them resident, more with every point.
            malloc_trim(0);
            const bool was_busy = visit.point.met_busy_machine();
            if (schedule.report(visit.point, watch.seconds())) {
                store(i, std::move(visit));
            } else {
                observer_.waiting("other programs are using the cores, so a visit is taken again");
            }
            if (schedule.pause_seconds() > 0) sleep_for(schedule.pause_seconds(), stop_);
            clock.visited(i, watch.seconds(), was_busy);
        }
    }

    void begin_pass(int pass) {
        if (const double rest = options_.pass_seconds - pass_watch_.seconds(); rest > 0 && pass_ > 0) {
            observer_.waiting("resting before the next pass, so that the intervals allow for drift");
            sleep_for(rest, stop_);
        }
        pass_ = pass;
        pass_watch_ = Stopwatch();
    }

    /// The points of one size are the ones that get compared. A point that needs the times of others keeps its place.
    std::vector<std::vector<std::size_t>> neighbours() const {
        std::vector<std::vector<std::size_t>> groups;
        std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> places;
        for (std::size_t i = 0; i < tasks_.size(); ++i) {
            const auto& [problem, setup] = tasks_[i];
            const bool is_alone = options_.follow > 0 || setup.word(setting::split) == "model";
            const std::size_t place =
                is_alone ? groups.size() : places.try_emplace({problem.n, problem.batch}, groups.size()).first->second;
            (place < groups.size() ? groups[place] : groups.emplace_back()).push_back(i);
        }
        return groups;
    }

    std::vector<int> visits_due(const Snapshot& known) {
        const auto stored = points_by_task(known, system_);
        std::vector<int> due;
        for (std::size_t i = 0; i < tasks_.size(); ++i) {
            const auto found = stored.find(tasks_[i]);
            due.push_back(options_.visits_due(found == stored.end() ? nullptr : found->second));
            if (options_.follow > 0) {
                // The first places are for the points that the model will choose.
                due.back() = i < static_cast<std::size_t>(options_.follow) ? options_.visit_rule().least : 0;
            } else if (due.back() == 0) {
                ids_[i] = found->second->id;
                ++result_.reused;
            }
        }
        return due;
    }

    bool is_chosen_by_model(std::size_t i) const { return options_.follow > 0 && ids_[i] == 0; }

    /// Moves the task that would teach the most to place `i`.
    void choose_task(std::size_t i) {
        const auto left = std::span(tasks_).subspan(i);
        if (const auto best = most_informative(left, study_.snapshot(), system_))
            std::iter_swap(left.begin(), std::ranges::find(left, *best));
    }

    Measurement measure(std::size_t i, MeasureOptions method) const {
        const Task& task = tasks_[i];
        if (task.setup.word(setting::library) == "auto") {
            const auto stored = study_.find(system_, task.problem, task.setup);
            if (stored && stored->counts()) method.library = stored->library_used;
        }
        try {
            // From the study as it is now, for this very sweep may have timed the devices alone. Later visits keep
            // them.
            if (task.setup.word(setting::split) == "model" && earlier_[i]) {
                const Point stored = study_.find(system_, task.problem, task.setup).value_or(Point{});
                for (const Share& share : stored.shares) method.model_shares.push_back(share.fraction);
            } else if (task.setup.word(setting::split) == "model") {
                method.model_shares = Forecaster(study_.snapshot(), system_, ModelKind::calibrated)
                                          .predict(task.problem, task.setup)
                                          .shares;
            }
        } catch (const InputError& error) {
            return {{.problem = task.problem,
                     .setup = task.setup,
                     .status = Status::skipped,
                     .reason = error.what(),
                     .measured_at = utc_now()}};
        }
        return measure_point(host_, task, method, stop_, earlier_[i]);
    }

    void store(std::size_t i, Measurement visit) {
        Point& point = visit.point;
        point.system = system_;
        const Point kept = study_.record(point, visit.samples);
        earlier_[i] = std::move(visit.for_later);
        if (options_.verify && point.usable()) verify(i, point.time.median);
        // The study keeps an earlier good time, but the caller must hear that this attempt went wrong.
        const bool is_told = point.status == Status::ok || kept.status != Status::ok || kept.met_busy_machine();
        ids_[i] = kept.id;
        failures_.erase(i);
        if (!is_told) failures_[i] = point;
        observer_.finished(is_told ? kept : point);
    }

    /// A prediction is held against this sweep's visits alone.
    void verify(std::size_t i, double seconds) {
        verifying_[i].push_back(seconds);
        for (Prediction& prediction : result_.predictions) {
            if (Task{prediction.problem, prediction.setup} != tasks_[i]) continue;
            prediction.measured_seconds = median(verifying_[i]);
            study_.record({&prediction, 1});
        }
    }

    Study& study_;
    Host& host_;
    const std::string& system_;
    const SweepOptions& options_;
    const SweepObserver& observer_;
    const std::stop_token& stop_;
    PlanStore plans_;
    int pass_ = 0;
    Stopwatch pass_watch_;
    std::vector<Task> tasks_;
    /// Of each task's point in the study; 0 until it has one.
    std::vector<std::int64_t> ids_;
    /// Attempts that went wrong where the study keeps an earlier good time.
    std::map<std::size_t, Point> failures_;
    std::vector<std::optional<EarlierVisit>> earlier_;
    std::map<std::size_t, std::vector<double>> verifying_;
    SweepResult result_;
};

}  // namespace

int SweepOptions::visits_due(const Point* stored) const {
    const int all = visit_rule().least;
    if (stored == nullptr || stored->status != Status::ok) return all;
    const bool has_longer_to_plan = !stored->lesser_rigour.empty() &&
                                    measure.plan_limit_for(stored->setup) > stored->readings[reading::plan_seconds];
    if (((again || verify) && !measure.launch.is_simulated()) || has_longer_to_plan) return all;
    if (stored->is_finished()) return 0;
    return stored->excluded ? all : static_cast<int>(all - stored->time.visits % all);
}

bool SweepResult::has_failures() const {
    return std::ranges::any_of(
        points, [](const Point& point) { return point.status == Status::failed || point.met_busy_machine(); });
}

bool is_this_machine(Host& host, const System& system, const Setup& setup) {
    const auto& devices = setup.device.members();
    const System here = host.system(devices);
    const auto is_here = [&](const DeviceName& device) {
        return device.is_cpu() || device.is_mpi() || here.facts.contains(device.id());
    };
    return same_machine(system, here) && std::ranges::all_of(devices, is_here);
}

Task as_granted(Host& host, Task task) {
    try {
        int most = 0;
        for (const DeviceName& name : task.setup.device.members()) {
            if (name.is_cuda()) most = std::max(most, host.device(name).granted_sms(task.setup.sms()));
        }
        task.setup.set(setting::sms, most);
    } catch (const std::runtime_error&) {
        return task;  // measuring it gives the reason
    }
    return task;
}

std::string enrol(Study& study, Host& host, std::span<const Task> tasks, const SweepOptions& options,
                  const std::stop_token& stop) {
    const Snapshot known = study.without_points();
    System machine = system_for(host, tasks, options.measure, stop);
    if (!options.system.empty()) machine.name = options.system;
    const auto namesake = std::ranges::find(known.systems, machine.name, &System::name);
    if (options.same_system && (namesake == known.systems.end() || !same_machine(*namesake, machine)))
        throw InputError(machine.name + " is another machine, or had other software: its points can only be run there");
    return study.add_system(machine);
}

SweepResult run_sweep(Study& study, Host& host, std::span<const Task> asked, SweepOptions options,
                      const SweepObserver& observer, const std::stop_token& stop) {
    if (std::ranges::all_of(asked,
                            [](const Task& task) { return task.setup.device.empty() || task.setup.device.has("mpi"); }))
        options.measure.launch = options.measure.launch.or_slurm();
    const std::string system = enrol(study, host, asked, options, stop);
    const Snapshot known = study.snapshot();
    std::vector<Task> tasks = as_stored(host, asked, options.measure.launch);
    if (options.follow > 0) {
        const auto stored = points_by_task(known, system);
        std::erase_if(tasks, [&](const Task& task) { return stored.contains(task) && stored.at(task)->is_finished(); });
    }
    if (options.verify) {
        const auto contending = contending_tasks(tasks);
        SweepOptions plain = options;
        plain.verify = false;
        SweepResult calibration =
            Sweep(study, host, system, plain, observer, stop).run(missing_calibration(known, system, contending));
        if (calibration.cancelled || calibration.has_failures()) return calibration;
    }
    return Sweep(study, host, system, options, observer, stop).run(std::move(tasks));
}

}  // namespace isoscope
