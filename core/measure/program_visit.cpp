#include "core/measure/program_visit.hpp"

#include <algorithm>
#include <numeric>

#include <sys/resource.h>

#include "core/base/error.hpp"
#include "core/device/program/program_runner.hpp"
#include "core/device/topology.hpp"

namespace isoscope {
namespace {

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
    PreparedProgram(const Task& task, const MeasureOptions& options, const std::stop_token& stop)
        : task_(task), options_(options), stop_(stop), cores_(task.setup.count()) {
        std::iota(cores_.begin(), cores_.end(), 0);
        is_oversubscribed_ = options.launch.is_local() && task.setup.count() > cpu_layout().usable_cores();
    }

    Timeable start(bool is_first, Point& /*point*/) override {
        // A first run reads its files from the disk, and follows a preparation, which the watch must not see.
        if (is_first) run();
        runs_.clear();
        Timeable subject{.time = [this](std::int64_t) { return run(); },
                         .most_repeats = 1,
                         .is_warm = true,
                         // Only this host's cores can be watched.
                         .is_oversubscribed = is_oversubscribed_ || !options_.launch.is_local(),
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
        const Program& program = options_.program->program();
        point.oversubscribed = is_oversubscribed_;
        if (is_oversubscribed_) point.add_note("more threads than cores: left out of fits");
        if (program.expect.empty()) point.add_note("its result was not checked");
        if (program.time_from.empty() && (task_.setup.number(setting::ranks) > 0 || !options_.launch.is_local()))
            point.add_note("the time includes the launcher's start");
    }

private:
    double run() {
        ProgramRun result = options_.program->run(task_, options_.launch, options_.run_limit_seconds, stop_);
        if (!result.failure.empty()) throw RunError(result.failure);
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

    const Task& task_;
    const MeasureOptions& options_;
    const std::stop_token& stop_;
    std::vector<int> cores_;
    bool is_oversubscribed_ = false;
    std::vector<Readings> runs_;
};

}  // namespace

Visit visit_program(const Task& task, const MeasureOptions& options, bool is_first, const std::stop_token& stop) {
    PreparedProgram run(task, options, stop);
    return sample_run(run, is_first, options.sampling, stop, options.activity);
}

}  // namespace isoscope
