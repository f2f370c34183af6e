#include "core/measure/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/analysis/hybrid/work_split.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/topology.hpp"
#include "core/measure/phase_split.hpp"

namespace isoscope {
namespace {

/// The cores of each member's threads. A GPU's feeder takes the last core that no CPU thread has.
std::vector<std::vector<int>> place_threads(const std::vector<DeviceName>& names, const std::vector<Setup>& solos) {
    const auto gpus = static_cast<int>(std::ranges::count(names, false, &DeviceName::is_cpu));
    std::vector<std::vector<int>> placed;
    const CpuLayout& layout = cpu_layout();
    const int usable = layout.usable_cores();
    std::set<int> taken;
    for (std::size_t m = 0; m < names.size(); ++m) {
        const DeviceName& name = names[m];
        auto& cores = placed.emplace_back();
        if (name.is_cpu()) {
            const int span = name.cores > 0 ? name.cores : static_cast<int>(layout.hardware_threads.size());
            const int threads =
                name.cores > 0 ? solos[m].threads() : computing_threads(solos[m].threads(), gpus, usable);
            for (int t = 0; t < threads; ++t) cores.push_back(name.first_core + t % span);
        } else {
            int spare = usable - 1;
            while (spare > 0 && taken.contains(spare)) --spare;
            cores.push_back(spare);
        }
        taken.insert(cores.begin(), cores.end());
    }
    return placed;
}

}  // namespace

double memory_needed_bytes(const Problem& problem) {
    const Footprint footprint = find_workload(problem.workload).footprint(problem);
    return footprint.input_bytes + footprint.output_bytes + footprint.plan_bytes;
}

Trial::Trial(Host& host, const Task& task, TrialOptions options)
    : host_(host), task_(task), workload_(find_workload(task.problem.workload)), options_(std::move(options)) {
    const auto& names = task.setup.device.members();
    for (const DeviceName& name : names) host.device(name);
    if (task.problem.is_real() && task.problem.placement == Placement::in_place)
        throw Unrunnable("a real transform runs only out of place");
    check_memory(memory_needed_bytes(task.problem));
    if (const auto units = workload_.units(task.problem);
        units < std::ssize(names) && !(workload_.uses_fft_library && units == 1)) {
        throw Unrunnable(
            fmt::format("{} devices cannot share {} part{}", names.size(), units,
                        workload_.divides_by_batch ? ": a hybrid divides a batch, or one single transform" : ""));
    }
    if (names.size() > 1 && options_.weights.empty()) options_.weights = split_weights(task.setup.word(setting::split));
    if (task.setup.word(setting::split) == "model" && options_.weights.empty())
        throw Unrunnable("the model has no shares for it");

    const Footprint footprint = workload_.footprint(task.problem);
    if (task.setup.word(setting::memory) == "svm" && (names.size() > 1 || !names.front().is_opencl()))
        throw Unrunnable("shared virtual memory is for one OpenCL device alone");
    buffers_.input = allocate(footprint.input_bytes);
    buffers_.output = task.problem.placement == Placement::in_place ? buffers_.input : allocate(footprint.output_bytes);

    std::vector<std::size_t> devices(names.size());
    std::iota(devices.begin(), devices.end(), 0);
    std::erase_if(devices,
                  [&](std::size_t device) { return !options_.weights.empty() && options_.weights[device] == 0; });
    std::erase(options_.weights, 0);
    team_ = prepare(options_.tuning ? options_.tuning->devices : devices);
}

std::span<std::byte> Trial::allocate(double bytes) {
    const auto size = static_cast<std::size_t>(bytes);
    const auto& names = task_.setup.device.members();
    // CUDA pins what it is given, which another driver must not have done already.
    if (size > 0 && std::ranges::none_of(names, &DeviceName::is_cuda)) {
        if (const auto own = host_.device(names.back()).allocate(task_.setup.word(setting::memory), size)) {
            allocations_.push_back(own);
            return {own.get(), size};
        }
    }
    const auto ordinary = std::make_shared<HostBuffer>(size);
    allocations_.push_back(ordinary);
    return ordinary->bytes();
}

Trial::Team Trial::prepare(const std::vector<std::size_t>& devices) {
    std::vector<DeviceName> names;
    std::vector<Setup> solos;
    for (const std::size_t device : devices) {
        names.push_back(task_.setup.device.members()[device]);
        solos.push_back(solo_setups(task_.setup)[device]);
    }
    const auto placed = place_threads(names, solos);
    std::vector<Runner::Member> members;
    Team team{devices};

    for (std::size_t m = 0; m < names.size(); ++m) {
        // A GPU's driver touches the pages that it pins. The CPU plans first, while its planner can have their memory.
        if (!names[m].is_cpu()) touch_buffers(placed);
        Job job{task_.problem, solos[m], buffers_, names.size() > 1, options_.planning};
        if (names[m].is_cpu()) {
            job.setup.set(setting::threads, std::ssize(placed[m]));
            choose_library(job, names[m], placed[m]);
            job.setup.set(setting::library, team.library = options_.library);
        }
        auto executor = host_.device(names[m]).prepare(job);
        // A lone thread is safest wherever the scheduler finds a free core.
        team.is_bound =
            names.size() > 1 || names[m].cores > 0 || executor->traits().lanes > 1 || executor->traits().spawns_threads;
        team.cores.insert(team.cores.end(), placed[m].begin(), placed[m].end());
        members.push_back({std::move(executor), team.is_bound ? placed[m] : std::vector<int>{}});
    }
    touch_buffers(placed);
    if (options_.planning.stop.stop_requested()) throw Cancelled();
    // Only now, because planning overwrites the buffers.
    workload_.fill_input(task_.problem, buffers_.input);
    team.runner = std::make_unique<Runner>(std::move(members), halt_);
    return team;
}

void Trial::choose_library(const Job& job, const DeviceName& cpu, const std::vector<int>& cores) {
    Device& device = host_.device(cpu);
    const Names libraries = device.libraries(job);
    if (std::ranges::count(libraries, options_.library) > 0) return;
    options_.library = libraries.front();
    if (libraries.size() == 1) return;
    // Enough of a batch to leave the caches.
    constexpr std::int64_t most_bytes = 32 << 20;
    const std::int64_t units =
        std::min(job.problem.batch, std::ssize(cores) * (most_bytes / job.problem.input_bytes() + 1));
    std::vector<std::unique_ptr<Runner>> runners;
    for (const std::string& library : libraries) {
        Job candidate = job;
        candidate.setup.set(setting::library, library);
        std::vector<Runner::Member> alone(1);
        alone[0] = {device.prepare(candidate), cores.size() > 1 || cpu.cores > 0 ? cores : std::vector<int>{}};
        runners.push_back(std::make_unique<Runner>(std::move(alone), halt_));
    }
    if (!job.shared) touch_buffers({cores});
    workload_.fill_input(task_.problem, buffers_.input);
    for (const auto& runner : runners) tune_fixed(*runner, trial_run(*runner), {&units, 1});
    // In turns, so that a slow spell of the machine falls on both.
    double least_seconds = INFINITY;
    for (std::size_t turn = 0; turn < 2 * runners.size(); ++turn) {
        const double seconds = typical_timing(trial_run(*runners[turn % runners.size()])).seconds;
        if (seconds < least_seconds) options_.library = libraries[turn % runners.size()];
        least_seconds = std::min(least_seconds, seconds);
    }
}

void Trial::touch_buffers(const std::vector<std::vector<int>>& cores) {
    if (std::exchange(is_touched_, true)) return;
    // Members work on consecutive parts of the buffers, and so do a member's threads.
    std::vector<PageOwner> owners;
    for (std::size_t m = 0; m < cores.size(); ++m) {
        const double share = options_.tuning            ? static_cast<double>(options_.tuning->plan[m].units)
                             : options_.weights.empty() ? 1
                                                        : options_.weights[m];
        for (const int core : cores[m]) owners.push_back({core, share / static_cast<double>(cores[m].size())});
    }
    const bool is_lone_thread = owners.size() == 1 && task_.setup.device.front().cores == 0;
    for (const auto bytes : {buffers_.input, buffers_.output})
        is_lone_thread ? touch_pages(bytes) : touch_pages(bytes, owners);
}

std::int64_t Trial::slower_threads() const {
    if (task_.setup.device != "cpu") return 0;
    return std::ranges::count_if(team_.cores, [](int core) { return core >= cpu_layout().performance_cores; });
}

TrialRun Trial::trial_run(Runner& runner) {
    return [this, &runner](std::int64_t repeats) { return time(runner, std::min(repeats, timeable().most_repeats)); };
}

std::int64_t Trial::units(const Team& team) const {
    // Each phase has units of its own, so a plan needs only to be fine enough.
    return team.runner->phases().empty() ? workload_.units(task_.problem) : 1'000'000;
}

void Trial::tune(const Team& team, double warm_seconds) {
    Runner& runner = *team.runner;
    const std::int64_t all = units(team);
    if (team.devices.size() == 1) return tune_fixed(runner, trial_run(runner), {&all, 1});
    runner.phases().empty() ? tune_for_stealing(runner, trial_run(runner), all, warm_seconds)
                            : tune_phases(runner, trial_run(runner), warm_seconds);
}

bool Trial::drop_a_device(double warm_seconds) {
    const Runner::Timing all = typical_timing(trial_run(runner()));
    double units = 0;
    for (const Runner::Record& member : all.members) units += member.units;
    // Devices that share one transform exchange data, which may also cost more than a device gives.
    const double most_share = all.seconds < 2e-3 || !runner().phases().empty() ? 0.9 : 0.3;
    std::optional<Team> best;
    double best_seconds = INFINITY;
    for (std::size_t m = 0; m < team_.devices.size(); ++m) {
        // A device with much of the work surely pays, and a run without it could be very long. In a short run its
        // start-up may cost more than it gives, whatever its share.
        if (all.members[m].units > most_share * units) continue;
        auto others = team_.devices;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(m));
        Team fewer = prepare(others);
        tune(fewer, warm_seconds);
        trial_run (*fewer.runner)(1);
        const double seconds = typical_timing(trial_run(*fewer.runner)).seconds;
        // Later visits may keep this choice, so a slow spell before the others' run must not decide it.
        if (seconds < best_seconds && !pays(all, m, seconds) &&
            !pays(typical_timing(trial_run(runner())), m, seconds)) {
            best_seconds = seconds;
            best = std::move(fewer);
        }
    }
    if (best) team_ = std::move(*best);
    return best.has_value();
}

void Trial::choose_split(double budget_seconds) {
    if (options_.tuning) return runner().assign(options_.tuning->plan);
    if (!options_.weights.empty())
        return tune_fixed(runner(), trial_run(runner()), apportion(units(team_), options_.weights, 0));
    const double warm_seconds = warm_up_seconds(budget_seconds);
    tune(team_, warm_seconds);
    while (task_.setup.word(setting::split) == "stealing" && team_.devices.size() > 1 && drop_a_device(warm_seconds)) {
    }
}

std::string Trial::judge() const {
    return workload_.judge != nullptr ? workload_.judge(task_.problem, buffers_) : "";
}

void Trial::restore_input() {
    if (task_.problem.overwrites_input()) workload_.fill_input(task_.problem, buffers_.input);
}

Runner::Timing Trial::time(Runner& runner, std::int64_t repeats) {
    restore_input();
    run_started_seconds_ = age_.seconds();
    Runner::Timing timing = runner.time(repeats);
    run_started_seconds_ = INFINITY;
    return timing;
}

Timeable Trial::timeable() {
    Timeable subject{[this](std::int64_t repeats) { return time(repeats).seconds; }};
    if (team_.is_bound) subject.cores = team_.cores;
    subject.is_oversubscribed = oversubscribed();
    if (task_.problem.overwrites_input()) {
        // Each such run multiplies the values by about √n, and they must not overflow.
        const double exponent_room = task_.problem.precision == Precision::f32 ? 100 : 1000;
        subject.most_repeats =
            std::llround(exponent_room / (0.5 * std::log2(task_.problem.n + 1) + (task_.problem.is_real() ? 2 : 0)));
    }
    return subject;
}

double Trial::verify(const std::function<void()>& compute) {
    restore_input();
    if (!error_of_) error_of_ = workload_.reference(task_.problem, buffers_.input);
    // All bits set is a NaN in both precisions.
    if (task_.problem.placement != Placement::in_place) std::ranges::fill(buffers_.output, std::byte{0xFF});
    compute();
    const double error = error_of_(buffers_.output);
    check_error(error, workload_.tolerance(task_.problem.precision));
    return error;
}

}  // namespace isoscope
