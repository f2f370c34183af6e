#include "core/measure/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/analysis/work_split.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/topology.hpp"

namespace isoscope {
namespace {

/// The cores of each member's threads. A GPU's feeder takes the last core that no CPU thread has.
std::vector<std::vector<int>> place_threads(const std::vector<DeviceName>& names, const std::vector<Setup>& solos) {
    const auto gpus = static_cast<int>(std::ranges::count(names, false, &DeviceName::is_cpu));
    std::vector<std::vector<int>> placed;
    std::vector<bool> taken(core_count());
    for (std::size_t m = 0; m < names.size(); ++m) {
        const DeviceName& name = names[m];
        auto& cores = placed.emplace_back();
        if (name.is_cpu()) {
            const int span = name.cores > 0 ? name.cores : core_count();
            const int threads = name.cores > 0 ? solos[m].threads : computing_threads(solos[m].threads, gpus, span);
            for (int t = 0; t < threads; ++t) cores.push_back(name.first_core + t % span);
        } else {
            const auto spare = std::find(taken.rbegin(), taken.rend(), false);
            cores.push_back(spare == taken.rend() ? core_count() - 1 : static_cast<int>(taken.rend() - spare) - 1);
        }
        for (const int core : cores) taken[core] = true;
    }
    return placed;
}

bool share_a_core(const std::vector<std::vector<int>>& placed) {
    std::vector<int> users(core_count());
    for (const auto& cores : placed) {
        for (const int core : cores) ++users[core];
    }
    return std::ranges::max(users) > 1;
}

}  // namespace

double memory_needed_bytes(const Problem& problem) {
    const Footprint footprint = find_workload(problem.workload).footprint(problem);
    return footprint.input_bytes + footprint.output_bytes + footprint.plan_bytes;
}

Trial::Trial(Host& host, const Task& task, std::vector<double> weights)
    : host_(host), task_(task), workload_(find_workload(task.problem.workload)), weights_(std::move(weights)) {
    const auto names = parse_device(task.setup.device);
    for (const DeviceName& name : names) host.device(name);
    check_memory(memory_needed_bytes(task.problem));
    if (const auto units = workload_.units(task.problem); units < std::ssize(names)) {
        throw Unrunnable(fmt::format("{} devices cannot share {} part{}", names.size(), units,
                                     workload_.divides_by_batch ? ": a hybrid divides the batch" : ""));
    }
    if (names.size() > 1 && weights_.empty()) weights_ = split_weights(task.setup.split);
    if (task.setup.split == "model" && weights_.empty()) throw Unrunnable("the model has no shares for it");

    const Footprint footprint = workload_.footprint(task.problem);
    if (task.setup.memory == "svm" && (names.size() > 1 || !names.front().is_opencl()))
        throw Unrunnable("shared virtual memory is for one OpenCL device alone");
    buffers_.input = allocate(footprint.input_bytes);
    buffers_.output = task.problem.placement == Placement::in_place ? buffers_.input : allocate(footprint.output_bytes);

    std::vector<std::size_t> devices(names.size());
    std::iota(devices.begin(), devices.end(), 0);
    std::erase_if(devices, [&](std::size_t device) { return !weights_.empty() && weights_[device] == 0; });
    std::erase(weights_, 0);
    crew_ = hire(devices);
    error_of_ = workload_.reference(task.problem, buffers_.input);
}

std::span<std::byte> Trial::allocate(double bytes) {
    const auto size = static_cast<std::size_t>(bytes);
    const auto names = parse_device(task_.setup.device);
    // CUDA pins what it is given, which another driver must not have done already.
    if (size > 0 && std::ranges::none_of(names, &DeviceName::is_cuda)) {
        if (const auto own = host_.device(names.back()).allocate(task_.setup.memory, size)) {
            allocations_.push_back(own);
            return {own.get(), size};
        }
    }
    const auto ordinary = std::make_shared<HostBuffer>(size);
    allocations_.push_back(ordinary);
    return ordinary->bytes();
}

Trial::Crew Trial::hire(const std::vector<std::size_t>& devices) {
    std::vector<DeviceName> names;
    std::vector<Setup> solos;
    for (const std::size_t device : devices) {
        names.push_back(parse_device(task_.setup.device)[device]);
        solos.push_back(solo_setups(task_.setup)[device]);
    }
    const auto placed = place_threads(names, solos);
    std::vector<Runner::Member> members;
    for (std::size_t m = 0; m < names.size(); ++m) {
        if (names[m].is_cpu()) solos[m].threads = static_cast<int>(placed[m].size());
        auto executor = host_.device(names[m]).prepare({task_.problem, solos[m], buffers_, names.size() > 1});
        // A lone thread is safest wherever the scheduler finds a free core.
        const bool unbound = names.size() == 1 && names[m].cores == 0 && executor->traits().lanes == 1;
        members.push_back({std::move(executor), unbound ? std::vector<int>{} : placed[m]});
    }
    // Only now, because planning overwrites the buffers.
    workload_.fill_input(task_.problem, buffers_.input);
    return {devices, std::make_unique<Runner>(std::move(members), halt_), share_a_core(placed)};
}

TrialRun Trial::trial_run(const Crew& crew) {
    return [this, runner = crew.runner.get()](std::int64_t repeats) {
        return time(*runner, std::min(repeats, timeable().most_repeats));
    };
}

void Trial::tune(const Crew& crew, double warm_seconds) {
    const std::int64_t units = workload_.units(task_.problem);
    crew.devices.size() == 1 ? tune_fixed(*crew.runner, trial_run(crew), {&units, 1})
                             : tune_for_stealing(*crew.runner, trial_run(crew), units, warm_seconds);
}

bool Trial::drop_a_device(double warm_seconds) {
    const Runner::Timing all = typical_timing(trial_run(crew_));
    const auto units = static_cast<double>(workload_.units(task_.problem));
    std::optional<Crew> best;
    double best_seconds = INFINITY;
    for (std::size_t m = 0; m < crew_.devices.size(); ++m) {
        // A device with much of the work surely pays, and a run without it could be very long. In a short run its
        // start-up may cost more than it gives, whatever its share.
        if (all.members[m].units > (all.seconds < 2e-3 ? 0.9 : 0.3) * units) continue;
        auto others = crew_.devices;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(m));
        Crew fewer = hire(others);
        tune(fewer, warm_seconds);
        trial_run(fewer)(1);
        const double seconds = typical_timing(trial_run(fewer)).seconds;
        if (seconds < best_seconds && !pays(all, m, seconds)) {
            best_seconds = seconds;
            best = std::move(fewer);
        }
    }
    if (best) crew_ = std::move(*best);
    return best.has_value();
}

void Trial::choose_split(double budget_seconds) {
    if (!weights_.empty())
        return tune_fixed(runner(), trial_run(crew_), apportion(workload_.units(task_.problem), weights_, 0));
    const double warm_seconds = warm_up_seconds(budget_seconds);
    tune(crew_, warm_seconds);
    while (task_.setup.split == "stealing" && crew_.devices.size() > 1 && drop_a_device(warm_seconds)) {
    }
}

std::string Trial::judge() const {
    return workload_.judge != nullptr ? workload_.judge(task_.problem, buffers_) : "";
}

void Trial::restore_input() {
    if (task_.problem.placement == Placement::in_place) workload_.fill_input(task_.problem, buffers_.input);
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
    if (task_.problem.placement == Placement::in_place) {
        // Each run in place multiplies the values by √n, and they must not overflow.
        const double exponent_room = task_.problem.precision == Precision::f32 ? 100 : 1000;
        subject.most_repeats = std::llround(exponent_room / (0.5 * std::log2(task_.problem.n + 1)));
    }
    return subject;
}

double Trial::verify(const std::function<void()>& compute) {
    // All bits set is a NaN in both precisions.
    std::ranges::fill(buffers_.output, std::byte{0xFF});
    restore_input();
    compute();
    const double error = error_of_(buffers_.output);
    check_error(error, workload_.tolerance(task_.problem.precision));
    return error;
}

}  // namespace isoscope
