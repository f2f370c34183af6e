// What a study holds: systems, and the points measured on them.
#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/origin.hpp"
#include "core/base/statistics.hpp"
#include "core/study/setup.hpp"
#include "core/workload/problem.hpp"

namespace isoscope {

struct System {
    std::string name;
    int cores = 0;
    /// Hardware and software that decide times. Machines that differ in one of these are different systems.
    Facts facts;
    /// Recorded for the reader alone.
    Facts details;

    /// `cpu`, `integrated` or `discrete`.
    std::string kind_of(const std::string& device) const;
    /// `cpu` or `cuda` for an OpenCL device that may be one of those under another name; otherwise empty.
    std::string twin_of(const std::string& device) const;
    /// Words for a hybrid that has such a device and its twin; otherwise empty.
    std::string overlap_in(const std::string& hybrid) const;
    /// All of a device's cores or multiprocessors; 0 if that is not known.
    int whole_count(const std::string& device) const;
};

/// No fact that both have differs. A sweep records only the devices that it uses.
bool same_machine(const System& a, const System& b);

enum class Status { ok, skipped, failed };

std::string to_string(Status status);
Status parse_status(const std::string& text);

/// When, from the start of a run, one thread turned to another device's work, and when it finished.
struct LaneTimes {
    double own_seconds = 0;
    double seconds = 0;
};

/// One device's part in a hybrid run. A device that was left out has a fraction of 0.
struct Share {
    std::string device;
    double fraction = 0;
    /// From the start of the run until this device finished.
    double seconds = 0;
    /// Its threads, in one run of about the median time.
    std::vector<LaneTimes> lanes = {};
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
    /// On ranks, the slowest one's time in sending, receiving and waiting. The rest of its time is the kernel's.
    std::optional<double> communication_seconds;
    std::optional<double> error;
    std::vector<Share> shares;
    /// Of a CUDA kernel whose shape was chosen: `occupancy` and `operations_per_sm_cycle`.
    std::map<std::string, double> metrics = {};
    /// What ended sampling: `confidence`, `budget` or `count`; or `round`, if more rounds were to come.
    std::string stopped_by;
    /// UTC, ISO 8601.
    std::string measured_at;

    /// It had more threads or ranks than cores.
    bool oversubscribed = false;
    /// The user set it aside.
    bool excluded = false;

    void add_note(const std::string& text);
    /// "cpu was left out", or empty if all of a hybrid's devices worked.
    std::string left_out() const;
    /// Whether fits and figures may use it.
    bool usable() const { return status == Status::ok && !oversubscribed && !excluded && time.median > 0; }
    /// A sweep passes over it.
    bool is_finished() const { return status == Status::ok && stopped_by != "round"; }
    bool is_time() const { return !setup.parameters.contains(quantity_parameter); }
};

/// One raw timing: the mean of `repeats` runs back to back.
struct Sample {
    double seconds = 0;
    std::int64_t repeats = 1;
};

Summary summarise(const std::vector<Sample>& samples);

/// A point with all that a study keeps of it, as another program hands it over.
struct Recording {
    System system;
    Point point;
    std::vector<Sample> samples;
    Facts plans;
};

/// Hands over its recordings one at a time, since a file may hold a million.
using RecordingSource = std::function<void(const std::function<void(Recording&&)>& take)>;

/// A time that was foretold and stored before its run, and what that run then took.
struct Prediction {
    std::int64_t id = 0;
    std::string system;
    Problem problem;
    Setup setup;
    /// `calibrated` or `polynomial`.
    std::string model;
    double seconds = 0;
    bool extrapolated = false;
    /// UTC, ISO 8601.
    std::string predicted_at;
    /// Empty if the run was cancelled or failed.
    std::optional<double> measured_seconds;

    bool operator==(const Prediction&) const = default;
    /// Predicted over measured, less 1; NaN if it was not run.
    double error() const { return seconds / measured_seconds.value_or(NAN) - 1; }
};

/// One line of a device's profile: the best that it did in a test.
struct Peak {
    std::string system = {};
    std::string device = {};
    std::string test;
    /// A transfer's size, and the values in a vector; 0 where the test has none.
    std::int64_t bytes = 0;
    int width = 0;
    std::optional<double> value = {};
    std::string unit;
    /// `ok`, `unsupported` or `failed`.
    std::string status = "ok";
    std::string reason = {};
    /// UTC, ISO 8601.
    std::string measured_at = {};
};

/// A study's contents at one moment, without raw samples.
struct Snapshot {
    std::vector<System> systems;
    std::vector<Point> points;
    std::vector<Prediction> predictions;
    std::vector<Peak> peaks = {};
    /// Those that a command's options ruled out. They still count towards marked speeds.
    std::vector<Point> unselected = {};

    /// One that a point or a peak names.
    const System& system(const std::string& name) const;
};

}  // namespace isoscope
