// A user's program, and how its time is found. Its points have its name as their workload.
#pragma once

#include "core/base/text.hpp"

namespace isoscope {

/// `{n}`, `{threads}`, `{ranks}`, `{p}` and the user's own parameters are replaced in the first four members.
struct Program {
    Names words;
    /// NAME=VALUE
    Names environment = {};
    /// A command that runs, untimed, before a size's first run.
    std::string prepare = {};
    /// Where the patterns of times are sought; empty means the program's output.
    std::string time_file = {};

    /// A pattern whose one group is the time; empty means the wall clock's.
    std::string time_from = {};
    std::string time_unit = "s";
    /// Which of several matches counts: one of `match_choices`. Empty makes several an error.
    std::string match = {};
    /// NAME=PATTERN
    Names phases = {};
    /// A pattern that a good run prints.
    std::string expect = {};
    /// The exit statuses of a good run, as a LIST.
    std::string accept = "0";

    /// Where it runs.
    std::string folder = {};
    /// Stands for the contents of its executable or script, so that the times of two builds never mix.
    std::string build = {};
    /// How its work grows with n, if a weak-scaling sweep said so.
    std::string work = {};

    bool operator==(const Program&) const = default;
    /// Whether runs of both are runs of one thing.
    bool is_timed_like(const Program& other) const;
};

inline const Names match_choices{"first", "last", "min", "max", "sum"};

using NamedPrograms = std::map<std::string, Program>;

/// Returns the name that the program now has: `name`, or "name-2" if that is another program's.
std::string add_program(NamedPrograms& programs, const std::string& name, const Program& program);

}  // namespace isoscope
