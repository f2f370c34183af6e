// What a column's heading says of its role. All known headings are one table of words, in heading_words.cpp.
#pragma once

#include "core/space/heading.hpp"

namespace isoscope {

/// A `parameter` is kept with its points, and makes separate series wherever it tells rows apart. A `result` is
/// measured, a `counter` numbers the runs, a `rank` numbers the ranks of one run, and a `count` says how many runs a
/// mean is of.
enum class Role {
    unknown,
    size,
    processors,
    time,
    rate,
    parameter,
    result,
    status,
    counter,
    rank,
    deviation,
    count,
    ignored
};
std::string to_string(Role role);

enum class Ratio { none, speedup, efficiency };

struct Meaning {
    Role role = Role::unknown;
    /// Of several columns for one role, the one that is least far from its plain name gets it.
    int distance = 0;
    /// A time that is the mean or median of several runs.
    bool is_average = false;
    /// A size that is one side of a grid, or one processor's share.
    bool is_side = false;
    bool is_share = false;
    /// Nodes hold the processors, and so never multiply them.
    bool is_nodes = false;
    /// For a rate or a count that is one processor's or one node's, the word for that, such as `gpu`.
    std::string share_of = {};
    /// A result that the plan must reproduce.
    Ratio ratio = Ratio::none;
};

/// In any spelling: `Number of Threads`, `n_threads`, `nthreads` and `NumThreads` are alike.
Meaning meaning_of(std::string_view heading);

/// Why a row does not count, by its cell in a column of status: `failed`, `skipped`, `warmup` or `excluded`. It is
/// empty for a run that went well, and null for any other word, which is data.
const char* outcome_in(std::string_view heading, const std::string& cell);

}  // namespace isoscope
