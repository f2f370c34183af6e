// Measures a list of points into a study, one visit at a time. Each visit is stored as it ends, and finished points are
// skipped, so running the same sweep again resumes it.
#pragma once

#include "core/measure/measure_point.hpp"
#include "core/measure/visit_schedule.hpp"
#include "core/study/study.hpp"

namespace isoscope {

struct SweepOptions {
    MeasureOptions measure;
    /// Empty means the host's name.
    std::string system;
    /// Visits finished points too.
    bool again = false;
    /// Refuses to run unless this machine is the one that the study knows as `system`.
    bool same_system = false;
    /// Predicts every point before any is run, after any calibration that is missing, and stores each prediction with
    /// what its run then took.
    bool verify = false;
    /// How often each point is set up and sampled. Empty means as VisitRule has it.
    std::optional<int> visits = {};
    /// Above 0, only this many of the points are measured, each where a model of those before it knows least.
    int follow = 0;
    /// Passes start at least this far apart, so that they meet different states of the machine.
    double pass_seconds = 0;

    /// A simulation gives the same time at every visit.
    VisitRule visit_rule() const { return VisitRule::of(measure.launch.is_simulated() ? 1 : visits); }
    /// The visits that a point still needs, given what the study has of it.
    int visits_due(const Point* stored) const;
};

/// Counts visits.
struct SweepProgress {
    std::size_t done = 0;
    std::size_t total = 0;
    double seconds_left = 0;
};

/// Called on the sweep's thread, between visits. Any call may block to pause the sweep.
struct SweepObserver {
    std::function<void(const Task&, const SweepProgress&)> starting = [](const Task&, const SweepProgress&) {};
    /// With the point as it stands after each visit that is stored.
    std::function<void(const Point&)> finished = [](const Point&) {};
    /// With words for the user on why the sweep is held up.
    std::function<void(const std::string&)> waiting = [](const std::string&) {};
};

struct SweepResult {
    /// As stored, in the order of the tasks; those that were measured earlier too.
    std::vector<Point> points;
    std::vector<Prediction> predictions;
    std::size_t reused = 0;
    bool cancelled = false;

    /// Whether a point failed, or was left unfinished on a busy machine.
    bool has_failures() const;
};

/// Whether this machine, with those of its devices that a setup uses, is a study's system.
bool is_this_machine(Host& host, const System& system, const Setup& setup);

/// A point is known by the multiprocessors that it gets, not by those that were asked for.
Task as_granted(Host& host, Task task);

/// Adds the machine that would run the tasks to the study, and returns its name there.
std::string enrol(Study& study, Host& host, std::span<const Task> tasks, const SweepOptions& options,
                  const std::stop_token& stop);

/// Open the study with patience, or another program that holds it for long ends the sweep.
SweepResult run_sweep(Study& study, Host& host, std::span<const Task> asked, SweepOptions options,
                      const SweepObserver& observer = {}, const std::stop_token& stop = {});

}  // namespace isoscope
