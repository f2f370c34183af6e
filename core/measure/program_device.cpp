#include "core/measure/program_device.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <sys/resource.h>

#include "core/base/error.hpp"
#include "core/base/stopwatch.hpp"
#include "core/device/program/probed_runs.hpp"
#include "core/device/topology.hpp"
#include "core/measure/visit.hpp"

namespace isoscope {
namespace {

/// Cold caches make a first run a few times longer. A program that finds its earlier result takes under this share of
/// it.
constexpr double least_share_of_first_run = 0.01;
/// Three runs give an interval, and more are made within the budget. Counts have no noise.
constexpr int least_probed_runs = 3;
constexpr int most_probed_runs = 6;
constexpr int folded_runs = 2;

/// The CPU time of our finished child processes. It includes the helper that starts each run, which would otherwise
/// look like another program when runs are short.
double children_seconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

class PreparedProgram : public PreparedRun {
public:
    /// `run` throws if the run fails.
    PreparedProgram(const VisitOrder& order, const Program& program, std::function<ProgramRun()> run)
        : order_(order), program_(program), run_(std::move(run)), cores_(order.task.setup.count()) {
        std::iota(cores_.begin(), cores_.end(), 0);
    }

    Timeable start(bool /*checks*/, Point& /*point*/) override {
        Timeable subject{
            .time = [this](std::int64_t) { return run(); },
            .most_repeats = 1,
            .is_warm = true,
            // Only this host's cores can be watched.
            .is_oversubscribed = !order_.launch.is_local() || std::ssize(cores_) > cpu_layout().usable_cores(),
            .takes_longer_than_timed = true};
        if (subject.is_oversubscribed) return subject;
        subject.worst = [this, watch = CoreWatch(cores_), before = children_seconds()](double) {
            return busy_share(watch.usage(), children_seconds() - before);
        };
        return subject;
    }

    void describe(Point& point, const Sampling& /*sampling*/) override {
        for (const auto& [name, first] : runs_.front()) {
            std::vector<double> values;
            for (const Readings& run : runs_) values.push_back(*run.find(name));
            point.readings.set(name, name == reading::peak_bytes.name ? std::ranges::max(values) : median(values));
        }
        point.oversubscribed = is_oversubscribed_;
        if (is_oversubscribed_) point.add_note("more threads than cores: left out of fits");
        if (program_.expect.empty()) point.add_note("its result was not checked");
        if (program_.time_from.empty() && (order_.task.setup.number(setting::ranks) > 0 || !order_.launch.is_local()))
            point.add_note("the time includes the launcher's start");
        if (point.readings[reading::rounding_seconds] > 0.01 * point.time.median)
            point.add_note("the time was printed with few digits");
    }

private:
    double run() {
        ProgramRun result = run_();
        is_oversubscribed_ |= result.is_oversubscribed;
        runs_.push_back(std::move(result.readings));
        return result.seconds;
    }

    /// The waiting of processes that have ended cannot be read. But a fair scheduler keeps a program waiting for about
    /// as long as it runs, so one that mostly sleeps has lost little.
    double busy_share(const CoreUsage& usage, double child_cpu_seconds) const {
        double ours = 0;
        for (const Readings& run : runs_) ours += run[reading::cpu_seconds].value_or(0);
        const double others = std::max(usage.active_seconds - usage.own_seconds - child_cpu_seconds, 0.0);
        return std::min(others, ours) / (usage.wall_seconds * static_cast<double>(cores_.size()));
    }

    const VisitOrder& order_;
    const Program& program_;
    std::function<ProgramRun()> run_;
    std::vector<int> cores_;
    bool is_oversubscribed_ = false;
    std::vector<Readings> runs_;
};

}  // namespace

void ProgramDevice::remember(const Point& point) {
    unrepeated_seconds_ = std::max(unrepeated_seconds_, point.readings[reading::first_run_seconds].value_or(0));
}

ProgramRun ProgramDevice::run_checked(const RunOrder& order, const std::stop_token& stop) {
    ProgramRun result = runner_.run(order, stop);
    if (result.failure.empty()) return result;
    const std::string why = result.failure + log_(order.task, result);
    if (result.is_wrong) throw WrongResult(why);
    throw RunError(why);
}

Point ProgramDevice::explain(const VisitOrder& order, double timed_seconds, const std::stop_token& stop) {
    const auto& [problem, setup] = order.task;
    const bool is_folded = timed_seconds == 0;
    Point point{.problem = problem,
                .setup = setup,
                .stopped_by = stopped_by_folding,
                .measured_at = utc_now(),
                .oversubscribed = true};
    try {
        RunOrder each{order.task, order.launch, order.run_limit_seconds, true, {}, is_folded};
        if (!runner_.knows(each)) run_checked(each, stop);
        each.is_first = false;
        ProbedRuns runs({std::max(setup.number(setting::ranks), 1), std::max(setup.number(setting::threads), 1)},
                        is_folded);
        std::vector<double> ratios;
        for (const Stopwatch watch;
             std::ssize(ratios) < (is_folded                                     ? folded_runs
                                   : watch.seconds() < order.rule.budget_seconds ? most_probed_runs
                                                                                 : least_probed_runs);) {
            if (order.activity != nullptr) order.activity->wait_until_idle(stop);
            // The probe's cost shows in short runs, and those can afford a plain neighbour, so that drift does not pass
            // for it.
            each.probe_turn.reset();
            const bool has_neighbour = !is_folded && timed_seconds < order.rule.budget_seconds;
            const double plain_seconds = has_neighbour ? run_checked(each, stop).seconds : timed_seconds;
            each.probe_turn = static_cast<int>(ratios.size());
            const ProgramRun run = run_checked(each, stop);
            runs.add(run);
            ratios.push_back(run.seconds / plain_seconds);
            point.readings.set(reading::peak_bytes, run.readings[reading::peak_bytes].value_or(0));
        }
        Explanation found = runs.explanation();
        if (is_folded && !found.traffic) throw RunError("the probe saw no MPI in it");
        found.probe_cost = is_folded ? 0 : median(ratios) - 1;
        point.explanation = std::make_shared<Explanation>(std::move(found));
        point.add_note("folded: it has counts and working times, and no elapsed time");
        return point;
    } catch (const Unrunnable& reason) {
        return {.problem = problem,
                .setup = setup,
                .status = Status::skipped,
                .reason = reason.what(),
                .measured_at = utc_now()};
    } catch (const RunError& error) {
        return {.problem = problem,
                .setup = setup,
                .status = Status::failed,
                .reason = error.what(),
                .measured_at = utc_now()};
    }
}

std::optional<Visit> ProgramDevice::visit_elsewhere(const VisitOrder& order, const std::stop_token& stop) {
    const auto run = [&](bool is_first) {
        return run_checked({order.task, order.launch, order.run_limit_seconds, is_first}, stop);
    };
    // A first run reads its files from the disk, and follows a preparation, which the watch must not see.
    if (!order.is_checked) first_seconds_[order.task] = run(true).seconds;
    PreparedProgram prepared(order, runner_.program(), [&] { return run(false); });
    Visit visit = sample_run(prepared, false, order.rule, stop, order.activity);

    const double first = std::max(first_seconds_[order.task], unrepeated_seconds_);
    if (visit.point.time.median >= least_share_of_first_run * first) return visit;
    unrepeated_seconds_ = first;
    return Visit{{.status = Status::failed,
                  .reason = fmt::format(
                      "it took {} after a first run of {}, so it did not do the work again: remove what a run leaves "
                      "behind with --before. If the first run was only slow, give --again",
                      format_seconds(visit.point.time.median), format_seconds(first)),
                  .readings = {{reading::first_run_seconds.name, first}},
                  .stopped_by = stopped_by_wrong_run}};
}

}  // namespace isoscope
