// A point made ready to time: its buffers, its input, its reference answer and its devices' plans.
#pragma once

#include <optional>

#include "core/device/host.hpp"
#include "core/device/host_memory.hpp"
#include "core/device/topology.hpp"
#include "core/measure/sampler.hpp"
#include "core/measure/split.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {

/// The host memory that a problem needs, plans included.
double memory_needed_bytes(const Problem& problem);

/// What trial runs chose: which of a task's devices take part, and each one's share and variant.
struct Tuning {
    std::vector<std::size_t> devices;
    Runner::Plan plan;
};

struct TrialOptions {
    /// A hybrid's fixed shares, in place of its split's.
    std::vector<double> weights = {};
    /// An earlier visit's, in place of new trial runs.
    std::optional<Tuning> tuning = {};
    PlanningLimits planning = {};
    /// The library that earlier visits ran on the CPU, which `auto` must keep to.
    std::string library = {};
};

class Trial {
public:
    /// Throws Unrunnable if the task is beyond this machine.
    Trial(Host& host, const Task& task, TrialOptions options = {});

    /// Settles a hybrid's shares, and which devices take part, which may take trial runs. Call it before timing,
    /// with how long that may last.
    void choose_split(double budget_seconds = INFINITY);
    Tuning tuning() const { return {team_.devices, runner().plan()}; }
    /// Abandons this run and all later ones. Any thread may call it.
    void halt() { halt_ = true; }
    /// How long the run in hand has lasted; 0 between runs. Any thread may ask.
    double running_seconds() const { return std::max(0.0, age_.seconds() - run_started_seconds_); }
    Runner::Timing time(std::int64_t repeats) { return time(runner(), repeats); }
    Timeable timeable();

    /// Spoils the output, calls `compute`, and returns the error of what it wrote. Throws RunError if that is beyond
    /// the workload's tolerance.
    double verify(const std::function<void()>& compute);
    /// Makes the input new again if a run overwrites it.
    void restore_input();

    /// The workload's words for the output; empty if it has none. Throws RunError if that cannot be right.
    std::string judge() const;

    Runner& runner() const { return *team_.runner; }
    /// Empty if no CPU with a choice of libraries takes part.
    const std::string& library() const { return team_.library; }
    /// Which of the task's devices the runner's members are.
    const std::vector<std::size_t>& taking_part() const { return team_.devices; }
    bool oversubscribed() const { return cpu_layout().is_oversubscribed(team_.cores); }
    /// How many of the threads run on efficiency cores.
    std::int64_t slower_threads() const;

private:
    /// Some of the task's devices, ready to run.
    struct Team {
        std::vector<std::size_t> devices;
        std::unique_ptr<Runner> runner;
        /// The core of each thread.
        std::vector<int> cores;
        bool is_bound = true;
        std::string library = {};
    };

    std::span<std::byte> allocate(double bytes);
    Team prepare(const std::vector<std::size_t>& devices);
    /// Settles which library the CPU runs, by a short trial if several may be the fastest.
    void choose_library(const Job& job, const DeviceName& cpu, const std::vector<int>& cores);
    /// What a plan for those devices divides.
    std::int64_t units(const Team& team) const;
    void touch_buffers(const std::vector<std::vector<int>>& cores);
    Runner::Timing time(Runner& runner, std::int64_t repeats);
    TrialRun trial_run(Runner& runner);
    void tune(const Team& team, double warm_seconds);
    /// Leaves out one device if the others are as fast without it, and says whether it did.
    bool drop_a_device(double warm_seconds);

    Host& host_;
    Task task_;
    const Workload& workload_;
    TrialOptions options_;
    std::vector<std::shared_ptr<void>> allocations_;
    Buffers buffers_;
    ErrorCheck error_of_;
    std::atomic<bool> halt_ = false;
    bool is_touched_ = false;
    Stopwatch age_;
    std::atomic<double> run_started_seconds_ = INFINITY;
    Team team_;
};

}  // namespace isoscope
