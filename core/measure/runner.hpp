// Runs one problem on one device or on several at once. A device alone is a hybrid of one.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "core/base/stopwatch.hpp"
#include "core/device/device.hpp"
#include "core/measure/thread_team.hpp"

namespace isoscope {

class Runner {
public:
    struct Member {
        std::unique_ptr<Executor> executor;
        /// A core for each of its threads; none leaves a lone thread to the scheduler.
        std::vector<int> cores;
    };

    struct Timing {
        /// Of one run: the mean over the repeats.
        double seconds = 0;
        /// In a hybrid, how long after the start each member finished.
        std::vector<double> member_seconds;
    };

    explicit Runner(std::vector<Member> members);

    /// Gives each member that many consecutive units, starting from unit 0.
    void assign(std::span<const std::int64_t> units);
    /// Throws Cancelled if it was halted, and whatever a device throws.
    Timing time(std::int64_t repeats);
    /// Abandons this run and all later ones. Any thread may call it.
    void halt() { halt_ = true; }

    std::size_t size() const { return members_.size(); }
    Executor& executor(std::size_t member) const { return *members_[member].executor; }

private:
    struct alignas(128) Lane {
        std::size_t member = 0;
        /// The slices of its member's lanes, and which of them is its own.
        std::span<Slice> slices;
        std::size_t own = 0;
        double finished_seconds = 0;
    };

    void work(Lane& lane);

    std::vector<Member> members_;
    std::vector<Slice> slices_;
    std::vector<Lane> lanes_;
    std::atomic<bool> halt_ = false;
    Stopwatch run_watch_;
    std::unique_ptr<ThreadTeam> team_;
};

}  // namespace isoscope
