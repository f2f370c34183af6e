// Runs one problem on one device or on several at once. A device alone is a hybrid of one.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "core/base/stopwatch.hpp"
#include "core/device/device.hpp"
#include "core/measure/thread_pool.hpp"

namespace isoscope {

class Runner {
public:
    struct Member {
        std::unique_ptr<Executor> executor;
        /// A core for each of its threads; none leaves a lone thread to the scheduler.
        std::vector<int> cores;
    };

    /// One member's part in a plan.
    struct Part {
        /// The member starts with these units, which follow those of the member before it. In a run of several phases
        /// it gets the same fraction of each.
        std::int64_t units = 0;
        /// Units a second. Members that have a rate steal from each other.
        double rate = 0;
        /// The member takes pieces this many times smaller than it would by itself.
        std::int64_t piece_divisor = 1;
        int variant = 0;
        /// If given, its fraction of each phase, in place of the one that `units` makes.
        std::vector<double> phase_shares = {};
    };
    using Plan = std::vector<Part>;

    /// The units that a member did in a phase, and its time from the phase's start, as means over the repeats.
    struct PhaseRecord {
        double units = 0;
        double seconds = 0;
    };

    /// What one member of a hybrid did. The first two are means over the repeats.
    struct Record {
        /// In the units of the plan.
        double units = 0;
        double finished_seconds = 0;
        /// In the last repeat.
        std::vector<LaneTimes> lanes;
        std::vector<PhaseRecord> phases = {};
    };

    struct Timing {
        /// Of one run: the mean over the repeats.
        double seconds = 0;
        std::vector<Record> members;
        /// Empty for a run of one phase.
        std::vector<double> phase_seconds = {};
    };

    /// Setting `halt`, from any thread, abandons this run and all later ones.
    Runner(std::vector<Member> members, std::atomic<bool>& halt);

    void assign(const Plan& plan);
    const Plan& plan() const { return plan_; }
    /// Throws Cancelled if it was halted, and whatever a device throws.
    Timing time(std::int64_t repeats);

    const std::vector<Phase>& phases() const { return traits_.front().phases; }
    std::size_t size() const { return members_.size(); }
    Executor& executor(std::size_t member) const { return *members_[member].executor; }

private:
    struct alignas(128) LanePhase {
        std::int64_t piece = 1;
        std::vector<WorkSource> sources;
        /// Summed over the repeats.
        PhaseRecord done;
        LaneTimes last;
    };

    struct alignas(128) Lane {
        std::size_t member = 0;
        /// Which of its member's lanes it is.
        std::int64_t own = 0;
        std::vector<LanePhase> phases;
        double finished_seconds = 0;
    };

    void assign_phase(std::size_t phase, const Plan& plan);
    std::vector<Record> records(double runs) const;
    void list_sources(std::size_t phase, std::size_t lane, const Plan& plan);
    void run_once(std::vector<double>& phase_seconds);
    void work(Lane& lane);

    std::vector<Member> members_;
    std::vector<Executor::Traits> traits_;
    Plan plan_;
    /// One for each lane, phase after phase.
    std::vector<Slice> slices_;
    /// The plan's units for each of a phase's.
    std::vector<double> unit_weights_;
    std::int64_t planned_units_ = 0;
    std::size_t phase_ = 0;
    std::vector<Lane> lanes_;
    std::atomic<bool>& halt_;
    Stopwatch run_watch_;
    double phase_start_seconds_ = 0;
    std::unique_ptr<ThreadPool> pool_;
};

}  // namespace isoscope
