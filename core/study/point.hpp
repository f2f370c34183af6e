// What a study holds: systems, and the points measured on them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/origin.hpp"
#include "core/base/statistics.hpp"
#include "core/study/setup.hpp"
#include "core/workload/problem.hpp"

namespace isoscope {

using Facts = std::map<std::string, std::string>;

struct System {
    std::string name;
    int cores = 0;
    /// Hardware and software that decide times. Machines that differ in one of these are different systems.
    Facts facts;
    /// Recorded for the reader alone.
    Facts details;
};

/// No fact that both have differs. A sweep records only the devices that it uses.
bool same_machine(const System& a, const System& b);

enum class Status { ok, skipped, failed };

std::string to_string(Status status);

/// One device's part in a hybrid run.
struct Share {
    std::string device;
    double fraction = 0;
    /// From the start of the run until this device finished.
    double seconds = 0;
};

struct Point {
    std::int64_t id = 0;
    std::string system;
    Problem problem;
    Setup setup;
    Origin origin = Origin::measured;
    Status status = Status::ok;
    /// Why it was skipped or failed.
    std::string reason;
    /// Anything that qualifies a good time.
    std::string note;

    /// Seconds a run, host memory to host memory.
    Summary time;
    std::optional<double> plan_seconds;
    std::optional<double> upload_seconds;
    std::optional<double> kernel_seconds;
    std::optional<double> download_seconds;
    std::optional<double> error;
    std::vector<Share> shares;
    /// What ended sampling: `confidence`, `budget` or `count`.
    std::string stopped_by;
    /// UTC, ISO 8601.
    std::string measured_at;

    /// It had more threads than cores.
    bool oversubscribed = false;
    /// The user set it aside.
    bool excluded = false;

    /// Whether fits and figures may use it.
    bool usable() const { return status == Status::ok && !oversubscribed && !excluded; }
};

/// One raw timing: the mean of `repeats` runs back to back.
struct Sample {
    double seconds = 0;
    std::int64_t repeats = 1;
};

Summary summarise(const std::vector<Sample>& samples);

/// A study's contents at one moment, without raw samples.
struct Snapshot {
    std::vector<System> systems;
    std::vector<Point> points;
};

}  // namespace isoscope
