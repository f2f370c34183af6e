// What people call their columns, in lower case.
#pragma once

#include "core/base/text.hpp"

namespace isoscope {

inline const Names size_names{"n", "size", "problem size", "problem_size"};
inline const Names procs_names{"p",      "procs",     "processors", "processes",   "ranks",   "threads",
                               "cores",  "np",        "nprocs",     "num_procs",   "n_procs", "n_ranks",
                               "nranks", "n_threads", "nthreads",   "num_threads", "nodes",   "workers"};
inline const Names time_names{"seconds",   "time", "runtime", "elapsed", "duration", "wall",    "walltime", "wall time",
                              "wall_time", "t",    "t_mean",  "median",  "mean",     "average", "avg"};
/// They count the repeats of one experiment.
inline const Names repeat_names{"run",   "rep",    "repeat",    "repetition", "repetitions", "repeats",
                                "trial", "sample", "iteration", "id",         "index",       "seed"};
/// They say whether a run counts.
inline const Names status_names{"status",      "success",    "ok",          "failed",    "warmup",    "warm-up",
                                "warm_up",     "is_warmup",  "phase",       "exit_code", "exit code", "exitcode",
                                "exit_status", "returncode", "return_code", "excluded"};

/// Whether it speaks of a time, as `t`, `cpu_time` and `latency` do.
bool is_time_like(const std::string& name);
/// Whether it counts something in a unit of time, as `gflop/s` and `items_per_sec` do, and `time/s` does not.
bool is_rate_name(const std::string& name);

/// Whether `isoscope-cli show` has a column of that name that is no setting.
bool is_result_name(const std::string& name);
/// A file's name for a parameter, or `file_` and that name where it would pass for a column of ours.
std::string parameter_name(const std::string& name);

}  // namespace isoscope
