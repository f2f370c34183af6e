// Runs a user's program once at a point: fills in its arguments, prepares it, places it, and finds its time.
#pragma once

#include "core/device/program/output_scan.hpp"
#include "core/device/program/placeholders.hpp"
#include "core/device/program/run_records.hpp"
#include "core/study/program.hpp"

namespace isoscope {

struct ProgramRun {
    /// Why the run does not count; empty if it does. A study keeps this, so it quotes nothing that was printed.
    std::string failure = {};
    /// The failure is the program's own, and not that of a limit or a launcher.
    bool is_wrong = false;
    double seconds = 0;
    /// The times of the phases, and what `RunRecords` knows.
    Readings readings = {};
    bool is_oversubscribed = false;
    /// The end of what it printed.
    std::string output = {};
    /// Only of a probed run.
    std::shared_ptr<const RunRecords> records = nullptr;
};

struct RunOrder {
    Task task;
    Launch launch = {};
    double limit_seconds = 300;
    /// A point's first run is not timed. It shows how the later ones are to be started.
    bool is_first = false;
    /// Only for a probed run: by how many places each thread and rank moves on among the cores.
    std::optional<int> probe_turn = {};
    /// Its ranks share cores.
    bool is_folded = false;
};

class ProgramRunner {
public:
    /// Throws InputError for a program that is not well defined.
    explicit ProgramRunner(Program program, Spellings spellings = {});

    const Program& program() const { return program_; }
    /// All the names in braces that it has.
    std::set<std::string> placeholders() const;
    /// Whether its formulas all have a value there. Throws InputError for one that can have none anywhere.
    bool can_run(const Task& task) const;
    /// Equal for points that one run of the preparing command serves; empty if there is no such command.
    Names preparation_key(const Task& task) const;
    /// Whether a first run has shown how to start it.
    bool knows(const RunOrder& order) const {
        return order.is_folded ? !binds_threads_.empty() : binds_threads_.contains(order.task);
    }
    /// Prepares the point first, unless the last one was prepared alike. Only Unrunnable and Cancelled are thrown.
    ProgramRun run(const RunOrder& order, const std::stop_token& stop);

private:
    Names texts() const;
    Names filled_words(Names words, const Task& task) const;
    Facts environment(const Task& task) const;
    ProgramRun run_untimed(const char* option, const std::string& command, const RunOrder& order,
                           const std::stop_token& stop) const;
    ChildCommand command_for(const RunOrder& order) const;
    ProgramRun run_once(const RunOrder& order, RunRecords& records, const std::stop_token& stop) const;
    void find_times(const OutputScan& scan, ProgramRun& run) const;

    Program program_;
    Spellings spellings_;
    std::vector<double> accepted_;
    /// Those of the phases, then of the time and of a good run, if there are such.
    std::vector<OutputPattern> patterns_;
    Names phase_readings_;
    std::optional<Names> prepared_;
    ProgramRun preparation_;
    /// What first runs have shown.
    std::optional<Mpi> mpi_;
    std::map<Task, bool> binds_threads_;
};

}  // namespace isoscope
