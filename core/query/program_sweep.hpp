// The steps of a RunQuery that run points: all of some, or the most useful until time is up.
#pragma once

#include "core/analysis/scaling/measured_scaling.hpp"
#include "core/query/run.hpp"

namespace isoscope {

class ProgramSweep {
public:
    /// Stores the program in the study. The query and the asker must outlive this.
    ProgramSweep(const RunQuery& query, const Program& program, const Asker& asker);

    const ProgramPoints& plan() const { return plan_; }
    /// Every point that was asked for so far, as it now stands.
    const SweepResult& result() const { return result_; }
    /// The usable times that the study has of these series, from earlier sweeps too.
    std::map<Settings, std::vector<Timing>> timings() const;
    /// The most processors that a run may have; 0 if that is not known.
    int capacity() const;

    /// These two functions stop when that share of the query's total budget is spent.
    void run(const std::vector<Task>& tasks, double budget_share = 1);
    void run_most_useful(double efficiency, double p, double budget_share);

private:
    double seconds_left(double budget_share) const;

    const RunQuery& query_;
    const Asker& asker_;
    Stopwatch watch_;
    SweepOptions options_;
    ProgramPoints plan_;
    Host host_;
    SweepResult result_;
};

}  // namespace isoscope
