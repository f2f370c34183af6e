// A user's program, and how its time is found. Its points have its name as their workload.
#pragma once

#include "core/base/text.hpp"

namespace isoscope {

/// core/device/program/placeholders.hpp says what is filled in, in all but the patterns and the folder.
struct Program {
    Names words;
    /// NAME=VALUE, or a NAME alone, whose value is passed on and never stored.
    Names environment = {};
    /// A command that runs, untimed, before a size's first run.
    std::string prepare = {};
    /// The name, which may have wildcards, of the file in which times are sought; empty means the program's output.
    std::string time_file = {};

    /// A pattern whose one group is the time; empty means the wall clock's.
    std::string time_from = {};
    /// Of a printed time that has none beside it; empty means seconds.
    std::string time_unit = {};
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
    /// A command that runs, untimed, before every run.
    std::string before = {};
    /// The file that is its standard input.
    std::string input = {};
    /// The sizes that it takes, as a formula of k; and the name that `{n}` stands for at each size, if they have names.
    std::string sizes = {};
    std::map<std::int64_t, std::string> size_names = {};
    /// OpenMP's variables that the sweep inherited, as NAME=VALUE.
    Names inherited = {};
    /// Rises when its earlier points no longer take the time that they did, so that later ones are kept apart.
    int generation = 0;

    bool operator==(const Program&) const = default;
    /// Whether runs of both are runs of one thing.
    bool is_timed_like(const Program& other) const;
};

/// With a function, such as `without_home`, applied to all that may hold a path.
Program with_paths(Program program, std::string (*change)(std::string));

inline const Names match_choices{"first", "last", "min", "max", "sum"};

using NamedPrograms = std::map<std::string, Program>;

/// Returns the name that the program now has: `name`, or "name-2" if that is another program's.
std::string add_program(NamedPrograms& programs, const std::string& name, const Program& program);

}  // namespace isoscope
