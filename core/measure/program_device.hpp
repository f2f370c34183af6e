// A user's program as a device. Its visits go through the same sampler as any other's.
#pragma once

#include "core/device/device.hpp"
#include "core/device/program/program_runner.hpp"

namespace isoscope {

class ProgramDevice : public Device {
public:
    /// Gets a run that failed, and returns words that say where its output is kept.
    using Log = std::function<std::string(const Task&, const ProgramRun&)>;
    ProgramDevice(ProgramRunner runner, Log log) : runner_(std::move(runner)), log_(std::move(log)) {}

    std::string name() const override { return runner_.program().words.front(); }
    Facts facts() const override { return {}; }
    std::optional<Visit> visit_elsewhere(const VisitOrder& order, const std::stop_token& stop) override;

    /// Makes probed runs, apart from any timed ones. Gives the point with its explanation and no time, or with why it
    /// has
    /// none. `timed_seconds` is 0 if its ranks must share cores. Only Cancelled is thrown.
    Point explain(const VisitOrder& order, double timed_seconds, const std::stop_token& stop);

    const ProgramRunner& runner() const { return runner_; }
    /// Takes note of an earlier sweep's point. A program that skipped its work there would now do so from the start.
    void remember(const Point& point);

private:
    /// Throws if the run fails.
    ProgramRun run_checked(const RunOrder& order, const std::stop_token& stop);
    ProgramRunner runner_;
    Log log_;
    std::map<Task, double> first_seconds_;
    /// A first run that later ones fell far short of; 0 if there was none.
    double unrepeated_seconds_ = 0;
};

}  // namespace isoscope
