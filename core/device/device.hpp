// Something that runs a share of a workload. Back ends implement this; they time nothing but their own stages.
#pragma once

#include <cmath>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/device/launch.hpp"
#include "core/device/profiler.hpp"
#include "core/device/sampling_rule.hpp"
#include "core/device/work_feed.hpp"
#include "core/study/point.hpp"

namespace isoscope {

/// What may end a search for a fast plan early.
struct PlanningLimits {
    std::stop_token stop;
    double seconds = INFINITY;
    /// A planner times its candidates, so a search on a machine that was busier than this is void.
    double busy_share = 1;
};

/// A problem as one device is asked to prepare it.
struct Job {
    Problem problem;
    /// The device's own settings. `threads` counts those that compute.
    Setup setup;
    Buffers buffers;
    /// Other devices take part, so this one gets only some of the units.
    bool shared = false;
    PlanningLimits planning = {};
};

class Activity;

/// The instructions for a visit whose runs happen in other processes.
struct VisitOrder {
    Task task;
    Launch launch = {};
    SamplingRule rule = {};
    /// An earlier visit has checked the result.
    bool is_checked = false;
    double run_limit_seconds = 300;
    double plan_limit_seconds = 0;
    const Activity* activity = nullptr;
};

/// A part of a run, which starts when all devices have finished the part before it.
struct Phase {
    /// The phase's time is stored as the reading NAME_seconds.
    std::string name;
    /// How many independent parts devices can share.
    std::int64_t units = 1;
    /// The most units that a lane of this executor wants at a time.
    std::int64_t piece = 1;

    bool operator==(const Phase& other) const { return name == other.name && units == other.units; }
};

/// The whole problem on an accelerator with nothing overlapped. Each call returns the seconds that its stage took.
class StagedRun {
public:
    virtual ~StagedRun() = default;
    virtual double upload() = 0;
    virtual double kernel(std::int64_t repeats) = 0;
    virtual double download() = 0;
};

/// A job that is planned and ready to run many times.
class Executor {
public:
    struct Traits {
        /// How many threads call `work` at once.
        int lanes = 1;
        /// Lanes run best on multiples of this many units.
        std::int64_t grain = 1;
        /// The most units that a lane wants at a time.
        std::int64_t piece = 1;
        /// What a lane steals is finished once it has done that many pieces, and that many seconds more.
        std::int64_t pieces_in_hand = 1;
        double theft_seconds = 0;
        /// Ways to compute the same thing, of which only trial runs can tell the fastest.
        int variants = 1;
        /// It starts threads of its own, which must not inherit a binding to one core.
        bool spawns_threads = false;
        double plan_seconds = 0;
        std::string note;
        /// See Point::lesser_rigour.
        std::string lesser_rigour = {};
        /// Of a CUDA kernel whose shape was chosen: its resident threads over the most that fit, and the cycles a
        /// second of all its multiprocessors together.
        double occupancy = 0;
        double cycles_a_second = 0;
        /// Empty for a run of one phase, whose units are the workload's. The feed says which phase is in hand.
        std::vector<Phase> phases = {};
        /// It holds data from one phase to the next, so it neither steals from other devices nor is robbed.
        bool keeps_its_share = false;
        /// Whatever else the executor has found out, for its point to keep.
        Readings readings = {};
    };

    virtual ~Executor() = default;
    virtual Traits traits() const = 0;
    virtual void choose_variant(int /*variant*/) {}
    /// Says which units it starts with in each phase.
    virtual void expect(std::span<const Range> /*shares*/) {}
    /// Computes what the feed hands out, and returns once the results are in host memory.
    virtual void work(WorkFeed& feed) = 0;
    /// Null on a device with no transfers. Throws Unrunnable if the whole problem does not fit on the device.
    virtual std::unique_ptr<StagedRun> staged() { return nullptr; }
};

class Device {
public:
    virtual ~Device() = default;
    virtual std::string name() const = 0;
    /// What a study records about it.
    virtual Facts facts() const = 0;
    /// The multiprocessors that a request would get; 0 asks for all. A device without them answers 0.
    virtual int granted_sms(int /*wanted*/) const { return 0; }
    /// The plans that the device has made or was given, by name, for core/measure/plan_store.hpp to keep.
    virtual Facts plans() const { return {}; }
    virtual void use_plans(const Facts& /*plans*/) {}
    /// Host memory of a kind that only its driver can give; null if ordinary memory will do.
    virtual std::shared_ptr<std::byte> allocate(const std::string& /*memory*/, std::size_t /*bytes*/) {
        return nullptr;
    }
    /// For the library `auto`, the ones that are worth a trial; otherwise the job's own, which may be empty.
    virtual Names libraries(const Job& job) const { return {job.setup.word(setting::library)}; }
    /// Planning may overwrite the job's buffers. Throws Unrunnable if the job is beyond the device.
    virtual std::unique_ptr<Executor> prepare(const Job& /*job*/) { throw Unrunnable("this device joins no hybrid"); }
    /// A device whose runs happen in other processes has them make the whole visit, in place of `prepare`. Any other
    /// device returns nothing.
    virtual std::optional<Visit> visit_elsewhere(const VisitOrder& /*order*/, const std::stop_token& /*stop*/) {
        return std::nullopt;
    }
    /// The name says which of the CPU's cores.
    virtual std::unique_ptr<Profiler> profiler(const DeviceName& /*name*/) {
        throw InputError("a profile is of one CPU, CUDA or OpenCL device");
    }
};

using Devices = std::vector<std::unique_ptr<Device>>;

/// A module `isoscope-KIND.so` exports `isoscope_find_devices` with this type. It throws if its driver is unusable.
using FindDevices = void(Devices& found);

}  // namespace isoscope
