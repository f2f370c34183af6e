// What a study holds: systems, and the points measured on them.
#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/origin.hpp"
#include "core/base/statistics.hpp"
#include "core/base/typed_formula.hpp"
#include "core/base/visit_times.hpp"
#include "core/space/parameter.hpp"
#include "core/space/reading.hpp"
#include "core/study/program.hpp"

namespace isoscope {

/// How many of a system's first cores are of its fastest kind.
inline constexpr const char* performance_cores_fact = "performance cores";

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
    std::string overlap_in(const DeviceSet& hybrid) const;
    /// All of a device's cores or multiprocessors; 0 if that is not known.
    int whole_count(const DeviceName& device) const;
};

/// No fact that both have differs. A sweep records only the devices that it uses.
bool same_machine(const System& a, const System& b);

enum class Status { ok, skipped, failed };

std::string to_string(Status status);
Status parse_status(const std::string& text);
Origin parse_origin(const std::string& text);

/// When, from the start of a run, one thread turned to another device's work in a phase, and when it finished that
/// phase.
struct LaneTimes {
    double own_seconds = 0;
    double seconds = 0;
    /// The phase's name; empty in a run of one phase.
    std::string phase = {};
};

/// One device's part in a hybrid run. A device that was left out has a fraction of 0.
struct Share {
    std::string device;
    double fraction = 0;
    /// From the start of the run until this device finished.
    double seconds = 0;
    /// The device's threads, phase after phase, in one run of about the median time.
    std::vector<LaneTimes> lanes = {};
};

/// The values of `Point::stopped_by` that leave a point unfinished: more visits are due, or the machine was too busy.
inline constexpr const char* stopped_between_visits = "round";
inline constexpr const char* stopped_by_busy_machine = "busy";
/// The point has counts and working times, but its ranks shared cores, so it has no time.
inline constexpr const char* stopped_by_folding = "folded";
/// Marks a failure that voids the point's earlier times too.
inline constexpr const char* stopped_by_wrong_run = "wrong";

struct Explanation;
struct Sample;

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

    /// Seconds a run, host memory to host memory. It is empty where the point holds a `value`.
    Summary time;
    /// An imported quantity that is no time. The parameter `quantity` names it.
    Summary value = {};
    Readings readings = {};
    std::vector<Share> shares;
    /// What ended the last visit's sampling: `confidence`, `budget` or `count`; or why the point is unfinished.
    std::string stopped_by;
    /// The rigour of FFTW's plan, where a time limit left it below the planner that was asked for; mostly empty.
    std::string lesser_rigour = {};
    /// The library that ran on the CPU, where there is a choice.
    std::string library_used = {};
    /// UTC, ISO 8601.
    std::string measured_at;

    /// The run had more threads or ranks than cores.
    bool oversubscribed = false;
    /// The user set it aside.
    bool excluded = false;
    /// Each visit's median, by its `Sample::moment`.
    std::map<std::int64_t, double> visit_medians = {};
    /// Null unless it was probed.
    std::shared_ptr<const Explanation> explanation = nullptr;

    /// Sets the time or the value. A lone mean with its deviation and its count of runs gets Student's interval.
    void summarise(const std::vector<Sample>& samples);
    /// Empty medians if the point was not measured, or its study kept no moments.
    VisitTimes visit_times() const;
    void add_note(const std::string& text);
    /// "cpu was left out", or empty if all of a hybrid's devices worked.
    std::string left_out() const;
    bool is_time() const { return setup.settings.find(setting::quantity.name) == nullptr; }
    /// Whether the time is in seconds, and not in some unit that its file did not state.
    bool has_unit() const { return setup.settings.find(setting::time_unit.name) == nullptr; }
    /// What the point's samples are of: its time, or its value.
    const Summary& sampled() const { return is_time() ? time : value; }
    Summary& sampled() { return is_time() ? time : value; }
    /// The point ran, and nothing has set it aside.
    bool counts() const { return status == Status::ok && !oversubscribed && !excluded && lesser_rigour.empty(); }
    /// Whether fits and figures may use the point.
    bool usable() const { return counts() && (time.median > 0 || value.median > 0); }
    bool met_busy_machine() const { return stopped_by == stopped_by_busy_machine; }
    /// A sweep passes over a finished point.
    bool is_finished() const {
        return status == Status::ok && stopped_by != stopped_between_visits && stopped_by != stopped_by_folding &&
               !met_busy_machine();
    }
};

/// One raw timing: the mean of `repeats` runs back to back.
struct Sample {
    /// Seconds, unless the point holds another quantity.
    double value = 0;
    std::int64_t repeats = 1;
    /// Which of its point's visits it was taken in, from 1. An imported run has 0, and counts as independent.
    std::int64_t visit = 0;
    /// Stands for where it came from, such as a file's row, so that no import or merge adds it twice. A sample of
    /// format version 1 has 0, and is known by its value.
    std::int64_t source = 0;
    /// When its sweep began the pass that it was taken in, in microseconds since 1970; 0 if that is not known.
    std::int64_t moment = 0;
};

/// A number for `Sample::source` that follows from an earlier one and a text, the same on every machine.
std::int64_t source_of(std::string_view text, std::int64_t before = 0);

/// Numbers a point's visits from 1, by whatever a table calls them. An empty name is an independent run's.
class VisitNumbers {
public:
    std::int64_t of(const std::string& name) {
        return name.empty() ? 0 : numbers_.try_emplace(name, std::ssize(numbers_) + 1).first->second;
    }

private:
    std::map<std::string, std::int64_t> numbers_;
};

/// Samples of one visit share a set-up and a moment, so only their median counts.
Summary summarise(const std::vector<Sample>& samples);
/// Each visit's median, and each sample that belongs to no visit.
std::vector<double> independent_values(const std::vector<Sample>& samples);

/// What one visit to a point found.
struct Visit {
    Point point;
    std::vector<Sample> samples;
};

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
    /// The points that a command's options ruled out, which still count towards marked speeds.
    std::vector<Point> unselected = {};
    /// By name.
    std::map<std::string, TypedFormula> formulas = {};
    NamedPrograms programs = {};

    /// One that a point or a peak names.
    const System& system(const std::string& name) const;
};

}  // namespace isoscope
