#include "core/measure/sweep_plan.hpp"

#include <bit>
#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/device/topology.hpp"
#include "core/measure/rank_calibration.hpp"
#include "core/measure/split.hpp"
#include "core/model/suggestion.hpp"

namespace isoscope {
namespace {

using Counts = std::vector<std::int64_t>;

template <class Parse>
auto parse_each(const std::string& list, Parse parse) {
    std::vector<decltype(parse(list))> values;
    for (const std::string& item : split(list, ',')) {
        if (auto value = parse(item); std::ranges::find(values, value) == values.end()) values.push_back(value);
    }
    return values;
}

void check_count(double points) {
    if (points > max_sweep_points) {
        throw InputError(fmt::format("the sweep has {:.0f} points, and the limit is {}", points, max_sweep_points));
    }
}

Counts counts_or(const std::string& list, std::string_view what, std::int64_t otherwise) {
    return trim(list).empty() ? Counts{otherwise} : parse_counts(list, what, max_threads);
}

void add_setups(std::vector<Setup>& setups, const std::string& typed, const SweepRequest& request,
                const Workload& workload, int cores) {
    const std::string device = canonical_device(typed);
    const auto members = parse_device(device);
    const bool has_cpu = members.front().is_cpu();
    const bool has_ranks = members.front().is_mpi();
    const bool has_gpu = !members.back().is_cpu() && !has_ranks;
    int grouped = 0;
    for (const DeviceName& member : members) grouped += member.cores;

    // A setting is checked even where it does not apply.
    auto threads = counts_or(request.threads, "threads", grouped > 0 ? grouped : cores);
    auto sms = counts_or(request.sms, "sms", 0);
    auto memories = parse_each(request.memory, [](const auto& text) { return one_of(text, memory_kinds, "memory"); });
    auto planners =
        parse_each(request.planner, [](const auto& text) { return one_of(text, planner_rigours, "planner"); });
    auto ranks = counts_or(request.ranks, "ranks", std::bit_floor(static_cast<unsigned>(cores)));
    std::vector<std::string> splits{""};
    if (members.size() > 1)
        splits = parse_each(request.split, [&](const auto& text) { return canonical_split(text, typed); });
    if (!has_cpu || (grouped > 0 && members.size() > 1)) threads = {grouped};
    if (!(has_cpu || has_ranks) || !workload.uses_fft_library) planners = {""};
    if (std::ranges::none_of(members, &DeviceName::is_cuda)) sms = {0};
    if (!has_gpu) memories = {""};
    if (has_cpu && workload.unit_size == Workload::undivided) threads = {1};

    if (has_ranks) {
        for (const auto& planner : planners) {
            for (const auto count : ranks)
                setups.push_back({.device = device, .planner = planner, .ranks = static_cast<int>(count)});
        }
        return;
    }
    check_count(static_cast<double>(setups.size() +
                                    threads.size() * sms.size() * memories.size() * planners.size() * splits.size()));
    for (const auto& memory : memories) {
        for (const auto& planner : planners) {
            for (const auto sm_count : sms) {
                for (const auto thread_count : threads) {
                    for (const auto& shares : splits) {
                        setups.push_back({device, static_cast<int>(thread_count), static_cast<int>(sm_count), memory,
                                          planner, shares});
                    }
                }
            }
        }
    }
}

/// Each setup, once for every shape of the kernel that is asked for.
std::vector<Setup> with_shapes(const std::vector<Setup>& setups, const SweepRequest& request,
                               const Workload& workload) {
    if (trim(request.block + request.thread_work + request.tiling).empty()) return setups;
    const bool tiles = workload.takes_tiling;
    const auto is_unfit = [&](const Setup& setup) {
        return setup.is_hybrid() || workload.uses_fft_library || !setup.device.starts_with(tiles ? "opencl:" : "cuda:");
    };
    if (std::ranges::any_of(setups, is_unfit) || !trim(tiles ? request.thread_work : request.tiling).empty())
        throw InputError(
            "a block size and a thread's work are for dft and monte-carlo on a CUDA GPU alone, and a block size and "
            "tiling for the n-body workloads on an OpenCL device");
    const auto blocks = counts_or(request.block, "block", tiles ? 256 : 128);
    std::vector<Facts> others;
    if (!tiles) {
        for (const auto work : counts_or(request.thread_work, "thread work", 1))
            others.push_back({{thread_work_parameter, std::to_string(work)}});
    } else if (trim(request.tiling).empty()) {
        others.emplace_back();
    } else {
        others = parse_each(request.tiling, [](const auto& text) {
            return Facts{{tiling_parameter, one_of(text, {"on", "off"}, "tiling")}};
        });
    }
    check_count(static_cast<double>(setups.size()) * static_cast<double>(blocks.size() * others.size()));
    std::vector<Setup> shaped;
    for (Setup setup : setups) {
        for (const auto block : blocks) {
            for (const Facts& other : others) {
                setup.parameters = other;
                setup.parameters[block_parameter] = std::to_string(block);
                shaped.push_back(setup);
            }
        }
    }
    return shaped;
}

std::vector<Task> sampled(const std::vector<Task>& tasks, const std::string& count) {
    const auto counts = parse_counts(count, "sample");
    if (counts.size() != 1) throw InputError("the sample is one number");
    Candidates places;
    std::ranges::transform(tasks, std::back_inserter(places), coordinates_of);
    std::vector<Task> kept;
    for (const std::size_t index : fill_space(places, counts.front())) kept.push_back(tasks[index]);
    return kept;
}

bool runs_on(const Workload& workload, const std::string& device) {
    return workload.distribution.has_value() == (device == "mpi");
}

void check_pairing(const std::vector<const Workload*>& chosen, const std::vector<std::string>& devices) {
    for (const Workload* workload : chosen) {
        if (std::ranges::any_of(devices, [&](const auto& device) { return runs_on(*workload, device); })) continue;
        throw InputError(workload->name + (workload->distribution ? " runs on ranks: give the device mpi"
                                                                  : " does not run on mpi: use fft-binary-exchange, "
                                                                    "fft-transpose, dft-allgather or fft-fftw-mpi"));
    }
    for (const std::string& device : devices) {
        if (std::ranges::none_of(chosen, [&](const Workload* workload) { return runs_on(*workload, device); }))
            throw InputError(device + " runs none of those workloads");
    }
}

}  // namespace

std::vector<Task> plan_sweep(const SweepRequest& request, int cores) {
    const auto sizes = parse_counts(request.n, "n");
    const auto batches = parse_counts(request.batch, "batch");
    const auto precisions = parse_each(request.precisions, parse_precision);
    const auto placements = parse_each(request.placement, parse_placement);
    std::vector<Task> tasks;
    const auto chosen = parse_each(request.workloads, [](const auto& name) { return &find_workload(name); });
    const auto devices = parse_each(request.devices, canonical_device);
    check_pairing(chosen, devices);
    for (const Workload* workload : chosen) {
        if ((!workload->uses_fft_library || workload->distribution) &&
            std::ranges::count(placements, Placement::in_place) > 0) {
            throw InputError(workload->name + " cannot run in place: only fft can");
        }
        if (!workload->takes_batch && batches != Counts{1})
            throw InputError(workload->name + " takes no batch: leave it at 1");
        std::vector<Setup> setups;
        for (const std::string& typed : split(request.devices, ',')) {
            if (runs_on(*workload, canonical_device(typed))) add_setups(setups, typed, request, *workload, cores);
        }
        std::set<Setup> seen;
        std::erase_if(setups, [&](const Setup& setup) { return !seen.insert(setup).second; });
        setups = with_shapes(setups, request, *workload);
        check_count(static_cast<double>(tasks.size()) +
                    static_cast<double>(sizes.size() * batches.size()) *
                        static_cast<double>(precisions.size() * placements.size() * setups.size()));
        for (const Precision precision : workload->takes_precision ? precisions : std::vector{Precision::f32}) {
            for (const Placement placement : placements) {
                for (const auto n : sizes) {
                    for (const auto batch : batches) {
                        for (const Setup& setup : setups)
                            tasks.push_back({{workload->name, n, batch, precision, placement}, setup});
                    }
                }
            }
        }
    }
    // Algorithms on ranks are compared with each other, so they too are measured close in time.
    if (devices == std::vector<std::string>{"mpi"})
        std::ranges::stable_sort(tasks, {},
                                 [](const Task& task) { return std::pair(task.problem.n, task.setup.ranks); });
    if (!trim(request.sample).empty()) tasks = sampled(tasks, request.sample);
    return request.calibrates ? with_calibration(tasks) : tasks;
}

std::vector<double> coordinates_of(const Task& task) {
    std::vector<double> values{static_cast<double>(task.problem.n), static_cast<double>(task.problem.batch)};
    // All the multiprocessors are more than any part of them.
    for (const int count : {task.setup.threads, task.setup.sms > 0 ? task.setup.sms : 256, task.setup.ranks})
        values.push_back(std::max(count, 1));
    for (const char* name : {block_parameter, thread_work_parameter})
        values.push_back(task.setup.parameters.contains(name) ? to_number(task.setup.parameters.at(name)).value_or(1)
                                                              : 1);
    values.push_back(
        task.setup.parameters.contains(tiling_parameter) && task.setup.parameters.at(tiling_parameter) == "on" ? 2 : 1);
    return values;
}

std::string measure_arguments(const SweepRequest& request) {
    using Field = std::string SweepRequest::*;
    const std::vector<std::pair<const char*, Field>> optional{{"batch", &SweepRequest::batch},
                                                              {"threads", &SweepRequest::threads},
                                                              {"sms", &SweepRequest::sms},
                                                              {"ranks", &SweepRequest::ranks},
                                                              {"block", &SweepRequest::block},
                                                              {"thread-work", &SweepRequest::thread_work},
                                                              {"tiling", &SweepRequest::tiling},
                                                              {"sample", &SweepRequest::sample},
                                                              {"precision", &SweepRequest::precisions},
                                                              {"memory", &SweepRequest::memory},
                                                              {"planner", &SweepRequest::planner},
                                                              {"placement", &SweepRequest::placement},
                                                              {"split", &SweepRequest::split}};
    std::string line = fmt::format("measure --workload {} --devices {} --n {}", shell_quote(request.workloads),
                                   shell_quote(request.devices), shell_quote(request.n));
    const SweepRequest defaults;
    for (const auto& [flag, field] : optional) {
        if (request.*field != defaults.*field) line += fmt::format(" --{} {}", flag, shell_quote(request.*field));
    }
    return line + (request.calibrates ? " --calibrate" : "");
}

std::vector<Task> plan_quick_study(int cores, const std::optional<std::string>& gpu) {
    const std::string threads = fmt::format("1:{0}:x{1},{0}", cores, cores > 16 ? 4 : 2);
    std::vector<Task> tasks;
    for (SweepRequest request : {SweepRequest{.workloads = "dft", .n = "2^6:2^15:x2"},
                                 SweepRequest{.n = "1024", .batch = "2^2:2^14:x2"}, SweepRequest{.n = "2^9:2^17:x4"}}) {
        const auto add = [&] { std::ranges::copy(plan_sweep(request, cores), std::back_inserter(tasks)); };
        request.threads = threads;
        add();
        if (!gpu) continue;
        const bool divides = request.workloads == "dft" || request.batch != "1";
        request.devices = divides ? fmt::format("{0},cpu+{0}", *gpu) : *gpu;
        request.threads = "";
        // A GPU is far from its peak at sizes that one core can finish quickly.
        if (request.workloads == "dft") request.n = "2^6:2^18:x2";
        add();
        if (!divides) continue;
        request.devices = "cpu+" + *gpu;
        request.split = "calibration";
        (request.workloads == "dft" ? request.n : request.batch) =
            request.workloads == "dft" ? "26624,53248,106496" : "832,3328,13312";
        add();
    }
    return tasks;
}

std::vector<Task> plan_quick_study(Host& host) {
    const auto devices = host.list();
    const auto gpu = std::ranges::find_if(devices, [&](const DeviceListing& device) {
        if (!device.reason.empty() || device.id == "cpu" || device.id == "mpi") return false;
        return host.system(parse_device(device.id)).kind_of(device.id) != "cpu";
    });
    return plan_quick_study(core_count(), gpu == devices.end() ? std::nullopt : std::optional(gpu->id));
}

}  // namespace isoscope
