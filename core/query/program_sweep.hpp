// The steps of a RunQuery that run points: all of some, or the most useful until time is up.
#pragma once

#include "core/analysis/scaling/timed_series.hpp"
#include "core/measure/program_device.hpp"
#include "core/query/run.hpp"

namespace isoscope {

class ProgramSweep {
public:
    /// Stores the program in the study, under a new name if its earlier points have moved. The query and the asker must
    /// outlive this.
    ProgramSweep(const RunQuery& query, const Program& program, const Asker& asker);

    const ProgramPoints& plan() const { return plan_; }
    /// Every point that was asked for so far, as it now stands.
    const SweepResult& result() const { return result_; }
    /// The study's series of the points that were asked for, with earlier sweeps' too, by the settings that a further
    /// run would have. They last until the next call.
    std::map<Settings, TimedSeries> timed_series();
    /// The most processors that a run may have; 0 if that is not known.
    int capacity() const;

    /// The size nearest to that one at which a series can run on all those counts of processors; NaN if none is near.
    double size_near(double size, const Settings& series, const std::vector<double>& counts) const;

    /// These two functions stop when that share of the query's total budget is spent.
    void run(const std::vector<Task>& tasks, double budget_share = 1);
    void run_most_useful(double efficiency, double p, double budget_share);

    /// Stores each task's predicted time, if it has one, runs the tasks, and stores what they took. Returns why one has
    /// no time, or nothing.
    std::string run_predicted(const std::vector<std::pair<Task, Estimate>>& tasks);
    /// Probes every point so far that has a time and no explanation, and then those that must be folded. Returns
    /// whether
    /// all went well.
    bool explain();
    /// Whether the budget allows for verifying points of which one run each takes that long. The first call starts it.
    bool has_time_to_verify(double run_seconds);

private:
    double seconds_left(double budget_share) const;
    Study open_study() const;
    std::string store_program(Program program);
    /// Why the study's points of that name cannot be extended; empty if they can, or nothing is to be added.
    std::string check_old_points(const std::string& name);
    Point explained(Study& study, const std::string& system, const Task& task, double timed_seconds);
    std::string log(const Task& task, const ProgramRun& run);

    const RunQuery& query_;
    const Asker& asker_;
    Stopwatch watch_;
    SweepOptions options_;
    ProgramPoints plan_;
    /// The points with more ranks than cores, which are no part of the plan.
    std::vector<Task> folded_;
    Host host_;
    /// Owned by the host.
    ProgramDevice* device_ = nullptr;
    std::set<std::string> shown_messages_;
    SweepResult result_;
    Snapshot study_;
    std::optional<Stopwatch> verifying_;
};

}  // namespace isoscope
