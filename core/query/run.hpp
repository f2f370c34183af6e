// A sweep of a user's program into a study, and its isoefficiency.
#pragma once

#include "core/query/program_points.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct RunQuery {
    std::string study = {};
    /// Empty means the program's own.
    std::string name = {};
    Program program = {};
    /// Takes the program from the study, which has it under `name`.
    bool is_stored = false;
    ProgramGrid grid = {};
    SweepOptions sweep = {};
    /// Runs the first point once, and stores nothing.
    bool is_trial = false;

    /// LISTs. With efficiencies, the answer is the size that each needs, at these counts of processors.
    std::string efficiency = {};
    std::string p = {};
    bool verifies = false;
    /// Above 0, the seconds after which it stops; until then the points that say most are chosen.
    double total_budget_seconds = 0;

    /// The search for each size takes no further step that would end after this many seconds of verifying.
    double verify_budget_seconds = 600;

    /// Adds probed runs; and with them, allows more ranks than cores.
    bool explains = false;
    bool folds = false;

    /// The command that asks the same of isoscope-cli.
    std::string command_line() const;
};

/// A trial's has the program's output in its summary.
Answer answer(const RunQuery& query, const Asker& asker = {});

}  // namespace isoscope
