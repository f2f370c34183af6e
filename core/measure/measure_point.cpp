#include "core/measure/measure_point.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/sleep.hpp"
#include "core/base/text.hpp"
#include "core/device/cpu/fftw_plan.hpp"

namespace isoscope {
namespace {

/// Carries out `runs`, with the time limit on each single run.
void within_run_limit(Trial& trial, double limit_seconds, const std::stop_token& stop,
                      const std::function<void()>& runs) {
    const std::jthread watchdog([&](const std::stop_token& finished) {
        while (!finished.stop_requested()) {
            const double left = limit_seconds - trial.running_seconds();
            if (left <= 0) return trial.halt();
            sleep_for(left + 1e-3, finished);
        }
    });
    try {
        runs();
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
        point.readings.set(reading::kernel_seconds, point.time.median);
        return;
    }
    double first_seconds = 0;
    const double error = trial.verify([&] {
        staged->upload();
        first_seconds = staged->kernel(1);
        staged->download();
    });
    point.readings.set(reading::error, std::max(point.readings[reading::error].value_or(0), error));
    const auto repeats = std::clamp<std::int64_t>(std::llround(rule.sample_seconds / std::max(first_seconds, 1e-6)), 1,
                                                  trial.timeable().most_repeats);
    std::vector<double> uploads;
    std::vector<double> kernels;
    std::vector<double> downloads;
    for (const Stopwatch watch; kernels.size() < 3 || (kernels.size() < 15 && watch.seconds() < rule.budget_seconds);) {
        if (stop.stop_requested()) throw Cancelled();
        trial.restore_input();
        uploads.push_back(staged->upload());
        kernels.push_back(staged->kernel(repeats) / static_cast<double>(repeats));
        downloads.push_back(staged->download());
    }
    point.readings.set(reading::upload_seconds, median(uploads));
    point.readings.set(reading::kernel_seconds, median(kernels));
    point.readings.set(reading::download_seconds, median(downloads));
    if (const auto traits = trial.runner().executor(0).traits(); traits.cycles_a_second > 0) {
        point.readings.set(reading::occupancy, traits.occupancy);
        point.readings.set(reading::operations_per_sm_cycle,
                           work_of(problem) / median(kernels) / traits.cycles_a_second);
    }
}

void record_shares(Point& point, const Task& task, const Trial& trial, const Runner::Timing& typical) {
    double units = 0;
    for (const Runner::Record& record : typical.members) units += record.units;
    for (const DeviceName& name : task.setup.device.members()) point.shares.push_back({name.id()});
    for (std::size_t m = 0; m < typical.members.size(); ++m) {
        const Runner::Record& record = typical.members[m];
        Share& share = point.shares[trial.taking_part()[m]];
        share = {share.device, record.units / units, record.finished_seconds, record.lanes};
    }
    point.add_note(point.left_out());
}

/// A point on threads and GPUs that this process drives.
class LocalRun : public PreparedRun {
public:
    LocalRun(Host& host, const Task& task, const MeasureOptions& options, const std::stop_token& stop,
             const std::optional<EarlierVisit>& earlier)
        : host_(host),
          task_(task),
          options_(options),
          stop_(stop),
          known_(earlier.value_or(EarlierVisit{})),
          trial_(host, task,
                 {options.model_shares,
                  known_.tuning,
                  {stop, options.plan_limit_for(task.setup), options.sampling.busy_limit},
                  options.library}),
          on_stop_(stop, [this] { trial_.halt(); }) {}

    Timeable start(bool checks, Point& point) override {
        const double budget_seconds = options_.sampling.budget_seconds;
        is_first_ = checks;
        Timeable subject;
        within_run_limit(trial_, options_.run_limit_seconds, stop_, [&] {
            const Stopwatch tuning;
            trial_.choose_split(budget_seconds);
            if (tuning.seconds() > 5 * budget_seconds) known_.tuning = trial_.tuning();
            subject = trial_.timeable();
            // The CPU loads nothing lazily, and its pages are touched, so a long run's first time is as good as any.
            subject.is_warm = known_.run_seconds > std::max(budget_seconds, 0.1) && task_.setup.device.back().is_cpu();
            const auto first_run = [&] { subject.first_run_seconds = trial_.time(1).seconds; };
            if (checks) {
                point.readings.set(reading::error, trial_.verify(first_run));
            } else if (!subject.is_warm) {
                first_run();
            }
        });
        subject.time = [this](std::int64_t repeats) { return timings_.emplace_back(trial_.time(repeats)).seconds; };
        return subject;
    }

    void describe(Point& point, const Sampling& /*sampling*/) override {
        known_.run_seconds = point.time.median;
        point.add_note(trial_.judge());
        describe_executors(point);
        if (point.oversubscribed) {
            point.add_note("more threads than cores: left out of fits");
        } else if (const auto slower = trial_.slower_threads(); slower > 0) {
            point.add_note(fmt::format("{} of the threads ran on efficiency cores", slower));
        }
        const Runner::Timing& typical = *std::ranges::min_element(
            timings_, {}, [&](const Runner::Timing& timing) { return std::abs(timing.seconds - point.time.median); });
        for (std::size_t phase = 0; phase < typical.phase_seconds.size(); ++phase)
            point.readings.set(trial_.runner().phases()[phase].name + "_seconds", typical.phase_seconds[phase]);
        if (const DeviceSet& device = task_.setup.device; device.is_hybrid()) {
            record_shares(point, task_, trial_, typical);
            point.add_note(host_.system(device.members()).overlap_in(device));
        } else if (is_first_) {
            time_stages(trial_, task_.problem, point, options_.sampling, stop_);
        }
    }

    const EarlierVisit& for_later() const { return known_; }

private:
    void describe_executors(Point& point) const {
        double plan_seconds = 0;
        for (std::size_t m = 0; m < trial_.runner().size(); ++m) {
            const Executor::Traits traits = trial_.runner().executor(m).traits();
            plan_seconds += traits.plan_seconds;
            point.add_note(traits.note);
            if (!traits.lesser_rigour.empty()) point.lesser_rigour = traits.lesser_rigour;
            for (const auto& [name, value] : traits.readings) point.readings.set(name, value);
        }
        point.readings.set(reading::plan_seconds, plan_seconds);
        point.library_used = trial_.library();
        if (!point.lesser_rigour.empty()) {
            point.add_note(
                fmt::format("planning reached --plan-limit, so a plan of the rigour {} ran: left out of fits",
                            point.lesser_rigour));
        }
    }

    Host& host_;
    const Task& task_;
    const MeasureOptions& options_;
    const std::stop_token& stop_;
    EarlierVisit known_;
    bool is_first_ = true;
    Trial trial_;
    std::stop_callback<std::function<void()>> on_stop_;
    std::vector<Runner::Timing> timings_;
};

VisitOrder order_for(const Task& task, const MeasureOptions& options, bool is_checked) {
    // Ranks plan where they run, and a planner that is slow cannot be told from one that hangs.
    const double plan_seconds = options.plan_limit_seconds.value_or(
        20 * expected_search_seconds(task.setup.word(setting::planner), task.problem.n, 1));
    return {task,         options.launch,  options.sampling, is_checked, options.run_limit_seconds,
            plan_seconds, options.activity};
}

}  // namespace

double MeasureOptions::plan_limit_for(const Setup& setup) const {
    return plan_limit_seconds.value_or(usual_search_limit_seconds(setup.word(setting::planner)));
}

Measurement measure_point(Host& host, const Task& task, const MeasureOptions& options, const std::stop_token& stop,
                          const std::optional<EarlierVisit>& earlier) {
    EarlierVisit for_later;
    const auto visit = [&]() -> Visit {
        // The planner times its candidates, so it needs quiet too.
        if (options.activity != nullptr) options.activity->wait_until_idle(stop);
        Device& device = host.device_of(task.setup);
        if (auto made = device.visit_elsewhere(order_for(task, options, earlier.has_value()), stop)) return *made;
        LocalRun run(host, task, options, stop, earlier);
        Visit result = sample_run(run, !earlier, options.sampling, stop, options.activity);
        for_later = run.for_later();
        return result;
    };
    const auto without_errors = [&]() -> Visit {
        try {
            return visit();
        } catch (const Cancelled&) {
            throw;
        } catch (const Unrunnable&) {
            throw;
        } catch (const MachineBusy&) {
            throw;
        } catch (const WrongResult&) {
            throw;
        } catch (const std::bad_alloc&) {
            throw Unrunnable("the host ran out of memory");
        } catch (const std::exception& error) {
            return {{.status = Status::failed, .reason = error.what()}};
        }
    };
    auto [point, samples] =
        outcome_of(task, options.launch.is_simulated() ? Origin::simulated : Origin::measured, without_errors);
    return {std::move(point), std::move(samples), std::move(for_later)};
}

}  // namespace isoscope
