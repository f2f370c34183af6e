// Runs a user's program at a point: fills in its arguments, prepares it, and finds its time.
#pragma once

#include <optional>
#include <stop_token>

#include "core/device/launch.hpp"
#include "core/device/program/output_scan.hpp"
#include "core/space/reading.hpp"
#include "core/space/task.hpp"
#include "core/study/program.hpp"

namespace isoscope {

struct ProgramRun {
    /// Why the run does not count, with the end of its output; empty if it does.
    std::string failure = {};
    double seconds = 0;
    /// The times of the phases and, for a run on this host, the CPU time and peak memory.
    Readings readings = {};
    /// The end of what it printed.
    std::string output = {};
};

/// How the user spelt a parameter's value, such as 1e-3, where we would spell it otherwise.
using Spellings = std::map<std::pair<std::string, Cell>, std::string>;

class ProgramRunner {
public:
    /// Throws InputError for a program that is not well defined.
    explicit ProgramRunner(Program program, Spellings spellings = {});

    const Program& program() const { return program_; }
    /// Equal for points that one run of the preparing command serves; empty if there is no such command.
    Names preparation_key(const Task& task) const;
    /// Prepares the point first, unless the last one was prepared alike. Only Cancelled is thrown.
    ProgramRun run(const Task& task, const Launch& launch, double limit_seconds, const std::stop_token& stop);

private:
    std::string filled(const std::string& text, const Task& task) const;
    Facts environment(const Task& task) const;
    Names preparation(const Task& task) const;
    void prepare(const Task& task, double limit_seconds, const std::stop_token& stop);
    void find_times(const OutputScan& scan, ProgramRun& run) const;

    Program program_;
    Spellings spellings_;
    double unit_seconds_ = 1;
    std::vector<double> accepted_;
    /// Those of the phases, then of the time and of a good run, if there are such.
    std::vector<OutputPattern> patterns_;
    Names phase_readings_;
    std::optional<Names> prepared_;
    std::string preparation_failure_;
};

}  // namespace isoscope
