// The steps of a RunQuery that run points: all of some, or the most useful until time is up.
#pragma once

#include "core/analysis/scaling/timed_series.hpp"
#include "core/query/run.hpp"

namespace isoscope {

class ProgramSweep {
public:
    /// Stores the program in the study. The query and the asker must outlive this.
    ProgramSweep(const RunQuery& query, const Program& program, const Asker& asker);

    const ProgramPoints& plan() const { return plan_; }
    /// Every point that was asked for so far, as it now stands.
    const SweepResult& result() const { return result_; }
    /// The study's series of the points that were asked for, with earlier sweeps' too, by the settings that a further
    /// run would have. They last until the next call.
    std::map<Settings, TimedSeries> timed_series();
    /// The most processors that a run may have; 0 if that is not known.
    int capacity() const;

    /// These two functions stop when that share of the query's total budget is spent.
    void run(const std::vector<Task>& tasks, double budget_share = 1);
    void run_most_useful(double efficiency, double p, double budget_share);

    /// Stores each task's predicted time, if it has one, runs the tasks, and stores what they took. Returns why one has
    /// no time, or nothing.
    std::string run_predicted(const std::vector<std::pair<Task, Estimate>>& tasks);
    /// Whether the budget allows for verifying points of which one run each takes that long. The first call starts it.
    bool has_time_to_verify(double run_seconds);

private:
    double seconds_left(double budget_share) const;

    const RunQuery& query_;
    const Asker& asker_;
    Stopwatch watch_;
    SweepOptions options_;
    ProgramPoints plan_;
    Host host_;
    SweepResult result_;
    Snapshot study_;
    std::optional<Stopwatch> verifying_;
};

}  // namespace isoscope
