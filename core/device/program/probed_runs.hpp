// Turns the accounts of a point's probed runs into its explanation.
#pragma once

#include "core/device/program/program_runner.hpp"
#include "core/device/program/source_places.hpp"
#include "core/device/program/timed_part.hpp"

namespace isoscope {

class ProbedRuns {
public:
    ProbedRuns(JobSize size, bool is_folded) : size_(size), is_folded_(is_folded) {}

    void add(const ProgramRun& run);
    Explanation explanation() const;

private:
    /// One stretch of one place. A team's belongs to a rank, and a call of MPI's to all ranks, which have -1.
    using SampleKey = std::tuple<SourcePlace, int, int, std::int64_t>;
    struct Samples {
        /// Each thread's or rank's working time, in each run.
        std::vector<std::vector<double>> runs;
        /// From a second of one core in this stretch to its place's share of the run.
        double weight = 0;
    };

    void add_times(const ProgramRun& run, const std::vector<ProcessAccounts>& processes, const TimedPart& part);
    void add_outside(const ProgramRun& run, const std::vector<ProcessAccounts>& processes,
                     std::map<SourcePlace, Uses>& seconds);
    void add_counts(const std::vector<ProcessAccounts>& processes, const TimedPart& part);
    SourcePlace name_of(const ProcessAccounts::Place& place);
    void note_unseen(const std::string& what);

    JobSize size_;
    bool is_folded_;
    SourcePlaces names_;
    Explanation found_;
    std::map<SourcePlace, PlaceAccount> places_;
    std::map<SampleKey, Samples> samples_;
};

}  // namespace isoscope
