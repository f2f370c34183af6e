// The points at which a user's program is run.
#pragma once

#include "core/device/program/program_runner.hpp"

namespace isoscope {

/// Each is a LIST, as it was typed.
struct ProgramGrid {
    /// Or NAME=SIZE, with commas between.
    std::string n = {};
    std::string threads = {};
    std::string ranks = {};
    /// NAME=LIST, where the values may also be words.
    Names parameters = {};
    /// Each n is the size on the fewest processors, and grows so that the `work` of a processor stays the same.
    bool is_weak = false;
    std::string work = "n";
};

struct ProgramPoints {
    std::vector<Task> tasks;
    Spellings spellings;
    /// Whether p grows by its ranks, and not by its threads.
    bool grows_by_ranks = false;

    /// Equal for tasks that differ only in n and p.
    Settings series_of(const Setup& setup) const;
    /// The task of a series at another size and count of processors; empty if no ranks and threads make that count.
    std::optional<Task> task_at(const Settings& series, std::int64_t n, int p) const;
};

/// Throws InputError for a bad list or name, or too many points.
ProgramPoints plan_program(const std::string& name, const ProgramGrid& grid, const Program& program = {});

/// Empty unless the sizes have names.
std::map<std::int64_t, std::string> size_names_in(const ProgramGrid& grid);

}  // namespace isoscope
