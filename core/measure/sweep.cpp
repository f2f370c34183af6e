#include "core/measure/sweep.hpp"

#include <set>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/measure/next_point.hpp"
#include "core/measure/sweep_estimate.hpp"
#include "core/measure/verification.hpp"

namespace isoscope {
namespace {

/// As the study will know them, each once. A simulation's times owe nothing to the planner.
std::vector<Task> as_stored(Host& host, std::span<const Task> asked, const Launch& launch) {
    std::vector<Task> tasks;
    std::set<Task> seen;
    for (Task task : asked) {
        if (launch.is_simulated()) task.setup.planner.clear();
        task = as_granted(host, task);
        if (seen.insert(task).second) tasks.push_back(task);
    }
    return tasks;
}

MeasureOptions for_one_round(MeasureOptions options, int rounds) {
    options.sampling.budget_seconds /= rounds;
    // Stopping early would give a quiet round less weight than a disturbed one.
    if (rounds > 1) options.sampling.tolerance = 0;
    return options;
}

System system_for(Host& host, std::span<const Task> tasks, const MeasureOptions& options, const std::stop_token& stop) {
    std::set<std::string> devices;
    for (const Task& task : tasks) devices.insert(task.setup.device);
    std::vector<DeviceName> members;
    for (const std::string& device : devices) std::ranges::copy(parse_device(device), std::back_inserter(members));
    if (!options.launch.is_local() && devices != std::set<std::string>{"mpi"})
        throw InputError("a sweep with a launcher, a host file or a simulation can have no device but mpi");
    const System here = host.system(members);
    return devices.contains("mpi") ? system_of_ranks(options.launch, here, options.run_limit_seconds, stop) : here;
}

std::string enrol(Study& study, const Snapshot& known, System machine, const SweepOptions& options) {
    if (!options.system.empty()) machine.name = options.system;
    const auto namesake = std::ranges::find(known.systems, machine.name, &System::name);
    if (options.same_system && (namesake == known.systems.end() || !same_machine(*namesake, machine)))
        throw InputError(machine.name + " is another machine, or had other software: its points can only be run there");
    return study.add_system(machine);
}

Measurement measure_task(Host& host, const Task& task, MeasureOptions options, const Study& study,
                         const std::string& system, const std::stop_token& stop) {
    try {
        // From the study as it is now, for this very sweep may have timed the devices alone.
        if (task.setup.split == "model")
            options.model_shares =
                Forecaster(study.snapshot(), system, ModelKind::calibrated).predict(task.problem, task.setup).shares;
    } catch (const InputError& error) {
        return {{.problem = task.problem,
                 .setup = task.setup,
                 .status = Status::skipped,
                 .reason = error.what(),
                 .measured_at = utc_now()}};
    }
    return measure_point(host, task, options, stop);
}

SweepResult follow_suggestions(Study& study, Host& host, std::vector<Task> left, const std::string& system,
                               SweepOptions options, const SweepObserver& observer, const std::stop_token& stop) {
    const auto count = static_cast<std::size_t>(std::exchange(options.follow, 0));
    SweepResult all;
    for (const Stopwatch watch; all.points.size() < count && !all.cancelled;) {
        const auto next = most_informative(left, study.snapshot(), system);
        if (!next) break;
        const std::size_t done = all.points.size();
        const SweepProgress progress{
            done, count,
            watch.seconds() * static_cast<double>(count - done) / static_cast<double>(std::max<std::size_t>(done, 1))};
        const SweepResult one = run_sweep(
            study, host, {&*next, 1}, options,
            {[&](const Task& task, const SweepProgress&) { observer.starting(task, progress); }, observer.finished},
            stop);
        all.points.insert(all.points.end(), one.points.begin(), one.points.end());
        all.cancelled = one.cancelled;
        std::erase(left, *next);
    }
    return all;
}

}  // namespace

bool is_this_machine(Host& host, const System& system, const Setup& setup) {
    const auto devices = parse_device(setup.device);
    const System here = host.system(devices);
    const auto is_here = [&](const DeviceName& device) {
        return device.is_cpu() || device.is_mpi() || here.facts.contains(device.id());
    };
    return same_machine(system, here) && std::ranges::all_of(devices, is_here);
}

Task as_granted(Host& host, Task task) {
    if (task.setup.ranks > 0) return task;
    try {
        int most = 0;
        for (const DeviceName& name : parse_device(task.setup.device)) {
            if (name.is_cuda()) most = std::max(most, host.device(name).granted_sms(task.setup.sms));
        }
        task.setup.sms = most;
    } catch (const std::runtime_error&) {
        return task;  // measuring it gives the reason
    }
    return task;
}

SweepResult run_sweep(Study& study, Host& host, std::span<const Task> asked, const SweepOptions& options,
                      const SweepObserver& observer, const std::stop_token& stop) {
    const Snapshot known = study.snapshot();
    const std::string system = enrol(study, known, system_for(host, asked, options.measure, stop), options);
    const std::vector<Task> tasks = as_stored(host, asked, options.measure.launch);
    if (options.follow > 0) return follow_suggestions(study, host, tasks, system, options, observer, stop);
    const bool again = options.again || options.verify;
    const int rounds = options.rounds_to_run();
    const MeasureOptions method = for_one_round(options.measure, rounds);
    SweepClock clock(estimate_sweep(tasks, options, known, system));
    SweepResult result;
    if (options.verify) {
        result.predictions = predict_unseen(known, system, tasks);
        study.record(result.predictions);
    }
    Device& cpu = host.device({"cpu"});
    Facts stored_plans = study.plans(system);
    cpu.use_plans(stored_plans);
    // Room for every row is taken now, so that a long sweep grows by little more than its notes.
    result.points.resize(tasks.size());
    std::size_t reached = 0;
    std::vector<bool> is_over(tasks.size());
    // A prediction is held against this sweep's samples alone.
    std::map<std::size_t, std::vector<Sample>> verifying;
    const std::size_t steps = tasks.size() * rounds;
    try {
        for (std::size_t step = 0; step < steps; ++step) {
            if (stop.stop_requested()) throw Cancelled();
            const std::size_t i = step % tasks.size();
            if (is_over[i]) continue;
            const Task& task = tasks[i];
            const auto stored = study.find(system, task.problem, task.setup);
            // A simulation would only give the same time again.
            if (step == i && stored && stored->is_finished() && (!again || method.launch.is_simulated())) {
                result.points[reached++] = *stored;
                ++result.reused;
                is_over[i] = true;
                continue;
            }
            observer.starting(task, {step, steps, clock.seconds_left()});
            if (stop.stop_requested()) throw Cancelled();
            const Stopwatch watch;
            auto [point, samples] = measure_task(host, task, method, study, system, stop);
            point.system = system;
            if (step + tasks.size() < steps && point.status == Status::ok) point.stopped_by = "round";
            Facts new_plans = cpu.plans();
            std::erase_if(new_plans, [&](const auto& plan) { return !stored_plans.insert(plan).second; });
            if (!new_plans.empty()) study.add_plans(system, new_plans);
            const Point kept = study.record(point, samples);
            if (options.verify) std::ranges::copy(samples, std::back_inserter(verifying[i]));
            for (Prediction& prediction : result.predictions) {
                if (prediction.problem != task.problem || prediction.setup != task.setup || !point.usable()) continue;
                prediction.measured_seconds = summarise(verifying[i]).median;
                study.record({&prediction, 1});
            }
            is_over[i] = point.status != Status::ok;
            reached = std::max(reached, i + 1);
            // The study keeps an earlier good time, but the caller must hear that this attempt went wrong.
            result.points[i] = point.status == Status::ok || kept.status != Status::ok ? kept : point;
            clock.finished(i, watch.seconds());
            observer.finished(result.points[i]);
        }
    } catch (const Cancelled&) {
        result.cancelled = true;
    }
    result.points.resize(reached);
    return result;
}

}  // namespace isoscope
