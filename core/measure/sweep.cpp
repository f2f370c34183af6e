#include "core/measure/sweep.hpp"

#include <set>

#include "core/base/error.hpp"
#include "core/measure/sweep_estimate.hpp"

namespace isoscope {
namespace {

/// A point is known by the multiprocessors that it gets, not by those that were asked for.
Task as_granted(Host& host, Task task) {
    try {
        task.setup.sms = host.device(parse_device(task.setup.device).back()).granted_sms(task.setup.sms);
    } catch (const std::runtime_error&) {
        return task;  // measuring it gives the reason
    }
    return task;
}

}  // namespace

System system_for(Host& host, std::span<const Task> tasks) {
    std::set<std::string> devices;
    for (const Task& task : tasks) devices.insert(task.setup.device);
    std::vector<DeviceName> members;
    for (const std::string& device : devices) std::ranges::copy(parse_device(device), std::back_inserter(members));
    return host.system(members);
}

SweepResult run_sweep(Study& study, Host& host, std::span<const Task> tasks, const SweepOptions& options,
                      const SweepObserver& observer, const std::stop_token& stop) {
    System machine = system_for(host, tasks);
    if (!options.system.empty()) machine.name = options.system;
    const std::string system = study.add_system(machine);
    SweepClock clock(estimate_sweep(tasks, options.measure, study.snapshot(), system, options.again));
    SweepResult result;
    std::set<Task> visited;
    try {
        for (std::size_t i = 0; i < tasks.size(); ++i) {
            if (stop.stop_requested()) throw Cancelled();
            const Task task = as_granted(host, tasks[i]);
            if (!visited.insert(task).second) continue;
            const auto stored = study.find(system, task.problem, task.setup);
            if (stored && stored->status == Status::ok && !options.again) {
                result.points.push_back(*stored);
                ++result.reused;
                continue;
            }
            observer.starting(task, {i, tasks.size(), clock.seconds_left()});
            if (stop.stop_requested()) throw Cancelled();
            const Stopwatch watch;
            auto [point, samples] = measure_point(host, task, options.measure, stop);
            point.system = system;
            const Point kept = study.record(point, samples);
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
