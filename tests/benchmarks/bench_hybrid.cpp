// The hybrid beside each of its devices alone. With no GPU, the two halves of the CPU are its devices.
#include <deque>
#include <numeric>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/device/cpu/streaming.hpp"
#include "core/device/topology.hpp"
#include "core/study/point_table.hpp"
#include "tests/benchmarks/comparison.hpp"

namespace {

using namespace isoscope;
using namespace isoscope::bench;

struct Times {
    double first, second, hybrid;
    std::size_t taking_part;

    double gain() const { return std::min(first, second) / hybrid; }
    std::string text() const {
        return fmt::format("{} and {} alone, {} together{}", format_seconds(first), format_seconds(second),
                           format_seconds(hybrid), taking_part < 2 ? " (one left out)" : "");
    }
};

Times compare(Host& host, const SweepRequest& request, double seconds) {
    std::deque<Trial> trials;
    std::vector<Timer> timers;
    for (const Task& task : plan_sweep(request, core_count())) {
        Trial& trial = trials.emplace_back(host, task);
        trial.choose_split();
        trial.verify([&] { trial.time(1); });
        timers.push_back(trial.timeable().time);
    }
    const auto times = side_by_side(timers, seconds);
    return {times[0], times[1], times[2], trials.back().taking_part().size()};
}

/// The most that the host's memory gives, in GiB of problem a second: the GPU transforms while the other cores only
/// copy.
double copy_ceiling(Host& host) {
    constexpr std::size_t piece_bytes = 8 << 10;
    Trial gpu(host, task_of({{"device", "cuda:0"}, {"n", "1024"}, {"batch", "2^17"}}));
    gpu.choose_split();
    const HostBuffer from(1 << 30);
    const HostBuffer to(1 << 30);
    for (const HostBuffer* buffer : {&from, &to}) std::ranges::fill(buffer->bytes(), std::byte{1});
    std::vector<int> cores(core_count());
    std::iota(cores.rbegin(), cores.rend(), 0);
    std::atomic<bool> is_done;
    std::atomic<std::size_t> copied;
    const std::size_t pieces = from.bytes().size() / piece_bytes / cores.size();
    ThreadPool team(cores, [&](std::size_t lane) {
        if (lane == 0) {
            gpu.time(4);
            is_done = true;
        }
        std::size_t k = 0;
        for (; !is_done; ++k) {
            const std::size_t at = ((lane - 1) * pieces + k % pieces) * piece_bytes;
            stream_out(from.bytes().subspan(at, piece_bytes), &to.bytes()[at], &from.bytes()[at + piece_bytes]);
        }
        copied += k * piece_bytes;
    });
    const auto seconds = [&](std::int64_t) {
        const CoreBinding binding(cores.front(), 1, CoreBinding::Scope::thread);
        is_done = false;
        copied = 0;
        team.wake();
        const Stopwatch watch;
        team.run();
        const double seconds_a_gibibyte = watch.seconds() / (4 + static_cast<double>(copied) / (1 << 30));
        team.rest();
        return seconds_a_gibibyte;
    };
    return 1 / side_by_side({seconds}, 1.5).front();
}

void compare_gibibyte(Host& host, Report& report, const std::string& devices) {
    const double ceiling = copy_ceiling(host);
    Report::note("1 GiB at the memory's ceiling, with the CPU only copying, in ms", 1e3 / ceiling);
    for (const int n : {256, 1024, 4096, 16384, 65536, 1 << 20}) {
        const Times times =
            compare(host, {{"device", devices}, {"n", std::to_string(n)}, {"batch", std::to_string((1 << 27) / n)}}, 2);
        if (n <= 65536) {
            report.at_most(fmt::format("1 GiB of n={}: time over that ceiling", n), times.hybrid * ceiling, 1.1,
                           times.text());
        }
        report.at_least(fmt::format("1 GiB of n={}: gain over the better device", n), times.gain(), 0.97,
                        n > 65536 ? times.text() : "");
    }
}

void compare_sizes(Host& host, Report& report, const std::string& devices, const SweepRequest& sizes) {
    for (const Task& task : plan_sweep(sizes, core_count())) {
        const Problem& problem = task.problem;
        const Times times = compare(host,
                                    {{"workload", problem.workload},
                                     {"device", devices},
                                     {problem.proportions.empty() ? "n" : "shape", to_string(problem.sides())},
                                     {"batch", std::to_string(problem.batch)}},
                                    0.6);
        const std::string what = fmt::format("{} n={} batch={}: gain over the better device", problem.workload,
                                             format_shape(problem.sides()), problem.batch);
        times.hybrid > 1e-3 ? report.at_least(what, times.gain(), 0.97, times.text())
                            : Report::note(what, times.gain(), times.text());
    }
}

}  // namespace

int main() {
    return run([](Report& report) {
        Host host;
        const bool has_gpu = host.list().at(1).reason.empty();
        const int half = core_count() / 2;
        if (!has_gpu && half == 0) return fmt::print("The hybrid's benchmarks are skipped: there is only one core\n");
        const std::string devices = has_gpu ? "cpu,cuda:0,cpu+cuda:0"
                                            : fmt::format("{0},{1},{0}+{1}", fmt::format("cpu@0-{}", half - 1),
                                                          fmt::format("cpu@{}-{}", half, 2 * half - 1));
        fmt::print("{}\n", devices);
        if (has_gpu) compare_gibibyte(host, report, devices);
        compare_sizes(host, report, devices, {{"n", "1024"}, {"batch", "2^9:2^15:x4"}});
        compare_sizes(host, report, devices, {{"n", "1009,2^18"}, {"batch", "64"}});
        compare_sizes(host, report, devices, {{"shape", "2^22,2^25,2000x3000,200x200x200"}});
        compare_sizes(host, report, devices,
                      {{"workload", "dft"}, {"n", has_gpu ? "2^14,80000,2^17,2^18" : "2^11:2^15:x4"}});
        compare_sizes(host, report, devices,
                      {{"workload", "monte-carlo"}, {"n", has_gpu ? "2^20,2^24,2^26" : "2^14:2^20:x8"}});
    });
}
