#include "core/measure/measure_point.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// Tunes, and verifies a first run, with the time limit on each run. Returns how long that run took.
double first_run(Trial& trial, Point& point, const MeasureOptions& options, const std::stop_token& stop) {
    const double limit_seconds = options.run_limit_seconds;
    const std::jthread watchdog([&](const std::stop_token& finished) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        while (!finished.stop_requested()) {
            const std::chrono::duration<double> left(limit_seconds - trial.running_seconds());
            if (left.count() <= 0) return trial.halt();
            std::condition_variable_any().wait_for(lock, finished, left + std::chrono::milliseconds(1),
                                                   [] { return false; });
        }
    });
    try {
        trial.choose_split(options.sampling.budget_seconds);
        double seconds = 0;
        point.error = trial.verify([&] { seconds = trial.time(1).seconds; });
        point.add_note(trial.judge());
        return seconds;
    } catch (const Cancelled&) {
        if (stop.stop_requested()) throw;
        throw Unrunnable(fmt::format("one run takes longer than the limit of {:g} s", limit_seconds));
    }
}

void time_stages(Trial& trial, const Problem& problem, Point& point, const SamplingRule& rule,
                 const std::stop_token& stop) {
    std::unique_ptr<StagedRun> staged;
    try {
        staged = trial.runner().executor(0).staged();
    } catch (const Unrunnable& reason) {
        return point.add_note(fmt::format("stages were not timed apart: {}", reason.what()));
    }
    if (!staged) {
        point.kernel_seconds = point.time.median;
        return;
    }
    double first_seconds = 0;
    point.error = std::max(*point.error, trial.verify([&] {
        staged->upload();
        first_seconds = staged->kernel(1);
        staged->download();
    }));
    const auto repeats = std::clamp<std::int64_t>(std::llround(rule.sample_seconds / std::max(first_seconds, 1e-6)), 1,
                                                  trial.timeable().most_repeats);
    std::vector<double> uploads;
    std::vector<double> kernels;
    std::vector<double> downloads;
    for (const Stopwatch watch;
         kernels.size() < 3 || (kernels.size() < 15 && watch.seconds() < rule.budget_seconds / 4);) {
        if (stop.stop_requested()) throw Cancelled();
        trial.restore_input();
        uploads.push_back(staged->upload());
        kernels.push_back(staged->kernel(repeats) / static_cast<double>(repeats));
        downloads.push_back(staged->download());
    }
    point.upload_seconds = median(uploads);
    point.kernel_seconds = median(kernels);
    point.download_seconds = median(downloads);
    if (const auto traits = trial.runner().executor(0).traits(); traits.cycles_a_second > 0) {
        const double work = work_of(problem);
        point.metrics = {{"occupancy", traits.occupancy},
                         {"operations_per_sm_cycle", work / median(kernels) / traits.cycles_a_second}};
    }
}

void record_shares(Point& point, const Task& task, const Trial& trial, const Runner::Timing& typical) {
    const auto units = static_cast<double>(find_workload(task.problem.workload).units(task.problem));
    for (const DeviceName& name : parse_device(task.setup.device)) point.shares.push_back({name.id()});
    for (std::size_t m = 0; m < typical.members.size(); ++m) {
        const Runner::Record& record = typical.members[m];
        Share& share = point.shares[trial.taking_part()[m]];
        share = {share.device, record.units / units, record.finished_seconds, record.lanes};
    }
    point.add_note(point.left_out());
}

Measurement run_on_ranks(Device& cpu, const Task& task, const MeasureOptions& options, const std::stop_token& stop) {
    Recording result = run_ranks(options.launch,
                                 {task.problem, task.setup, options.sampling.budget_seconds, options.sampling.tolerance,
                                  options.run_limit_seconds + options.sampling.budget_seconds, cpu.plans()},
                                 stop);
    result.plans.merge(cpu.plans());
    cpu.use_plans(result.plans);
    return {result.point, result.samples};
}

Measurement run_point(Host& host, const Task& task, const MeasureOptions& options, const std::stop_token& stop) {
    // The planner times its candidates, so it needs quiet too.
    if (options.activity != nullptr) options.activity->wait_until_idle(stop);
    if (task.setup.ranks > 0) return run_on_ranks(host.device({"cpu"}), task, options, stop);
    Trial trial(host, task, options.model_shares);
    const std::stop_callback on_stop(stop, [&] { trial.halt(); });
    Point point;

    std::vector<Runner::Timing> timings;
    Timeable subject = trial.timeable();
    subject.first_run_seconds = first_run(trial, point, options, stop);
    subject.time = [&](std::int64_t repeats) { return timings.emplace_back(trial.time(repeats)).seconds; };
    const Sampling sampling = collect_samples(subject, options.sampling, stop, options.activity);
    point.time = summarise(sampling.samples);
    point.stopped_by = sampling.stopped_by;

    for (std::size_t m = 0; m < trial.runner().size(); ++m) {
        const Executor::Traits traits = trial.runner().executor(m).traits();
        point.plan_seconds = point.plan_seconds.value_or(0) + traits.plan_seconds;
        point.add_note(traits.note);
    }
    if (task.setup.is_hybrid()) {
        const auto distance = [&](const Runner::Timing& timing) {
            return std::abs(timing.seconds - point.time.median);
        };
        record_shares(point, task, trial, std::ranges::min(timings, {}, distance));
        point.add_note(host.system(parse_device(task.setup.device)).overlap_in(task.setup.device));
    } else {
        time_stages(trial, task.problem, point, options.sampling, stop);
    }

    point.oversubscribed = trial.oversubscribed();
    if (point.oversubscribed) point.add_note("more threads than cores: left out of fits");
    if (sampling.disturbed > 0)
        point.add_note(fmt::format("the window was busy during {} samples", sampling.disturbed));
    return {point, sampling.samples};
}

}  // namespace

Measurement measure_point(Host& host, const Task& task, const MeasureOptions& options, const std::stop_token& stop) {
    Measurement result;
    try {
        result = run_point(host, task, options, stop);
    } catch (const Cancelled&) {
        throw;
    } catch (const Unrunnable& reason) {
        result.point = {.status = Status::skipped, .reason = reason.what()};
    } catch (const std::bad_alloc&) {
        result.point = {.status = Status::skipped, .reason = "the host ran out of memory"};
    } catch (const std::exception& error) {
        result.point = {.status = Status::failed, .reason = error.what()};
    }
    if (task.setup.ranks > 0 && options.launch.is_simulated()) result.point.origin = Origin::simulated;
    result.point.problem = task.problem;
    result.point.setup = task.setup;
    result.point.measured_at = utc_now();
    return result;
}

}  // namespace isoscope
