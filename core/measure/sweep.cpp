#include "core/measure/sweep.hpp"

#include <set>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/measure/sweep_estimate.hpp"
#include "core/measure/verification.hpp"

namespace isoscope {
namespace {

System system_for(Host& host, std::span<const Task> tasks) {
    std::set<std::string> devices;
    for (const Task& task : tasks) devices.insert(task.setup.device);
    std::vector<DeviceName> members;
    for (const std::string& device : devices) std::ranges::copy(parse_device(device), std::back_inserter(members));
    return host.system(members);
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

}  // namespace

bool is_this_machine(Host& host, const System& system, const Setup& setup) {
    const auto devices = parse_device(setup.device);
    const System here = host.system(devices);
    const auto is_here = [&](const DeviceName& device) { return device.is_cpu() || here.facts.contains(device.id()); };
    return same_machine(system, here) && std::ranges::all_of(devices, is_here);
}

Task as_granted(Host& host, Task task) {
    try {
        task.setup.sms = host.device(parse_device(task.setup.device).back()).granted_sms(task.setup.sms);
    } catch (const std::runtime_error&) {
        return task;  // measuring it gives the reason
    }
    return task;
}

SweepResult run_sweep(Study& study, Host& host, std::span<const Task> tasks, const SweepOptions& options,
                      const SweepObserver& observer, const std::stop_token& stop) {
    const Snapshot known = study.snapshot();
    const std::string system = enrol(study, known, system_for(host, tasks), options);
    const bool again = options.again || options.verify;
    SweepClock clock(estimate_sweep(tasks, options.measure, known, system, again));
    SweepResult result;
    if (options.verify) {
        std::set<Task> granted;
        for (const Task& task : tasks) granted.insert(as_granted(host, task));
        result.predictions = predict_unseen(known, system, std::vector(granted.begin(), granted.end()));
        study.record(result.predictions);
    }
    Device& cpu = host.device({"cpu"});
    Facts stored_plans = study.plans(system);
    cpu.use_plans(stored_plans);
    std::set<Task> visited;
    try {
        for (std::size_t i = 0; i < tasks.size(); ++i) {
            if (stop.stop_requested()) throw Cancelled();
            const Task task = as_granted(host, tasks[i]);
            if (!visited.insert(task).second) continue;
            const auto stored = study.find(system, task.problem, task.setup);
            if (stored && stored->status == Status::ok && !again) {
                result.points.push_back(*stored);
                ++result.reused;
                continue;
            }
            observer.starting(task, {i, tasks.size(), clock.seconds_left()});
            if (stop.stop_requested()) throw Cancelled();
            const Stopwatch watch;
            auto [point, samples] = measure_task(host, task, options.measure, study, system, stop);
            point.system = system;
            Facts new_plans = cpu.plans();
            std::erase_if(new_plans, [&](const auto& plan) { return !stored_plans.insert(plan).second; });
            if (!new_plans.empty()) study.add_plans(system, new_plans);
            const Point kept = study.record(point, samples);
            for (Prediction& prediction : result.predictions) {
                if (prediction.problem != task.problem || prediction.setup != task.setup || !point.usable()) continue;
                prediction.measured_seconds = point.time.median;
                study.record({&prediction, 1});
            }
            // The study keeps an earlier good time, but the caller must hear that this attempt went wrong.
            result.points.push_back(point.status == Status::ok || kept.status != Status::ok ? kept : point);
            clock.finished(i, watch.seconds());
            observer.finished(result.points.back());
        }
    } catch (const Cancelled&) {
        result.cancelled = true;
    }
    return result;
}

}  // namespace isoscope
