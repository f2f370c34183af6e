// A point made ready to time: its buffers, its input, its reference answer and its devices' plans.
#pragma once

#include <optional>

#include "core/device/host.hpp"
#include "core/device/host_memory.hpp"
#include "core/measure/runner.hpp"
#include "core/measure/sampler.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {

/// One point of a sweep.
struct Task {
    Problem problem;
    Setup setup;

    auto operator<=>(const Task&) const = default;
};

/// The host memory that a problem needs, plans included.
double memory_needed_bytes(const Problem& problem);

class Trial {
public:
    /// Throws Unrunnable if the task is beyond this machine.
    Trial(Host& host, const Task& task);

    /// Settles a hybrid's shares, which may take trial runs. Call it before timing.
    void choose_split();
    Runner::Timing time(std::int64_t repeats);
    Timeable timeable();

    /// Spoils the output, calls `compute`, and returns the error of what it wrote. Throws RunError if that is beyond
    /// the precision's tolerance.
    double verify(const std::function<void()>& compute);
    /// Makes the input new again if it is overwritten in place.
    void restore_input();

    Runner& runner() { return *runner_; }
    const std::vector<std::int64_t>& shares() const { return shares_; }
    bool oversubscribed() const { return oversubscribed_; }

private:
    Task task_;
    const Workload& workload_;
    std::optional<HostBuffer> input_;
    std::optional<HostBuffer> output_;
    Buffers buffers_;
    ErrorCheck error_of_;
    std::unique_ptr<Runner> runner_;
    std::vector<std::int64_t> shares_;
    bool oversubscribed_ = false;
};

}  // namespace isoscope
