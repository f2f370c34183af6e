// What isoscope-spawn tells of the program that it ran.
#pragma once

namespace isoscope {

inline constexpr int spawn_report_descriptor = 3;

struct SpawnReport {
    /// The `errno` of a program that did not start.
    int start_error = 0;
    /// As `wait` gives it.
    int status = 0;
    double seconds = 0;
    /// Of the program and all its descendants on this host: the sum of their times, and the largest one's memory.
    double cpu_seconds = 0;
    double peak_bytes = 0;
    /// A descendant ran on for a while after the program had ended.
    bool has_left_work = false;
};

}  // namespace isoscope
