// The CPU's transforms beside a bare FFTW loop and the multiply-add peak, and the memory that measuring takes.
#include <numeric>
#include <set>

#include <fftw3.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/topology.hpp"
#include "core/measure/measure_point.hpp"
#include "tests/benchmarks/comparison.hpp"
#include "tests/benchmarks/multiply_add_peak.hpp"

namespace {

using namespace isoscope;
using namespace isoscope::bench;

/// What FFTW's manual would have one write: one plan for the whole batch, on FFTW's own threads.
class BareFftw {
public:
    BareFftw(const Problem& problem, int threads)
        : input_(problem.n * problem.batch * 8), output_(input_.bytes().size()) {
        fftwf_plan_with_nthreads(threads);
        const auto n = static_cast<int>(problem.n);
        plan_.reset(fftwf_plan_many_dft(
            1, &n, static_cast<int>(problem.batch), reinterpret_cast<fftwf_complex*>(input_.bytes().data()), nullptr, 1,
            n, reinterpret_cast<fftwf_complex*>(output_.bytes().data()), nullptr, 1, n, FFTW_FORWARD, FFTW_MEASURE));
        find_workload("fft").fill_input(problem, input_.bytes());
    }

    double time(std::int64_t repeats) const {
        const Stopwatch watch;
        for (std::int64_t i = 0; i < repeats; ++i) fftwf_execute(plan_.get());
        return watch.seconds() / static_cast<double>(repeats);
    }

private:
    HostBuffer input_;
    HostBuffer output_;
    std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)> plan_{nullptr, fftwf_destroy_plan};
};

void compare_fft(Host& host, Report& report) {
    const std::string all = std::to_string(core_count());
    std::vector<Task> tasks;
    for (const auto& [n, batch, threads] : std::vector<std::array<std::string, 3>>{{"1024", "1", "1"},
                                                                                   {"1000", "64", "1"},
                                                                                   {"256", "2^14", "1"},
                                                                                   {"2^16", "1", "1"},
                                                                                   {"1024", "2^13", all},
                                                                                   {"2^18", "1", all}}) {
        tasks.push_back(task_of({{"n", n}, {"batch", batch}, {"threads", threads}}));
    }
    // FFTW's planner times its candidates, and its choices differ by a tenth from run to run. The target is held
    // against a loop that plans with the wisdom that ours left; one that plans afresh shows the planner's luck.
    std::vector<std::array<std::vector<double>, 2>> ratios(tasks.size());
    for (int round = 0; round < 7; ++round) {
        for (std::size_t t = 0; t < tasks.size(); ++t) {
            Trial trial(host, tasks[t]);
            trial.choose_split();
            const BareFftw same(tasks[t].problem, tasks[t].setup.threads());
            fftwf_forget_wisdom();
            const BareFftw fresh(tasks[t].problem, tasks[t].setup.threads());
            const auto seconds = side_by_side({trial.timeable().time, std::bind_front(&BareFftw::time, &same),
                                               std::bind_front(&BareFftw::time, &fresh)},
                                              0.3);
            for (const std::size_t k : {0, 1}) ratios[t][k].push_back(seconds[k + 1] / seconds[0]);
        }
    }
    for (std::size_t t = 0; t < tasks.size(); ++t) {
        const Summary fresh = summarise(ratios[t][1]);
        report.at_least(fmt::format("fft n={} batch={} threads={}: speed over bare FFTW", tasks[t].problem.n,
                                    tasks[t].problem.batch, tasks[t].setup.threads()),
                        median(ratios[t][0]), 0.97,
                        fmt::format("planned afresh: {:.2f} ({:.2f} to {:.2f})", fresh.median, fresh.low, fresh.high));
    }
}

void compare_dft(Host& host, Report& report, int threads) {
    const Task task = task_of({{"workload", "dft"}, {"n", "2^15"}, {"threads", std::to_string(threads)}});
    Trial trial(host, task);
    trial.choose_split();
    trial.verify([&] { trial.time(1); });
    std::vector<int> cores(threads);
    std::iota(cores.begin(), cores.end(), 0);
    // In many pieces, as the transform is, or one slow core would hold the peak down.
    const int pieces = 256 * threads;
    const double operations = cpu_multiply_adds(1) * (1 << 14) * pieces;
    std::atomic<int> next;
    ThreadPool team(cores, [&](std::size_t) {
        while (next++ < pieces) cpu_multiply_adds(1 << 14);
    });
    const auto peak = [&](std::int64_t repeats) {
        const CoreBinding binding(0, 1, CoreBinding::Scope::thread);
        team.wake();
        const Stopwatch watch;
        for (std::int64_t i = 0; i < repeats; ++i) {
            next = 0;
            team.run();
        }
        const double seconds = watch.seconds();
        team.rest();
        return seconds / static_cast<double>(repeats);
    };
    const auto seconds = side_by_side({trial.timeable().time, peak}, 2);
    const double ours = find_workload("dft").work(1 << 15, 1) / seconds[0];
    report.at_least(fmt::format("dft n=2^15 threads={}: part of the multiply-add peak", threads),
                    ours * seconds[1] / operations, 0.5,
                    fmt::format("{:.0f} of {:.0f} GFLOP/s", ours / 1e9, operations / seconds[1] / 1e9));
}

void measure_memory(Host& host, Report& report) {
    const Task task = task_of({{"n", "1024"}, {"batch", "2^16"}});
    if (const Point point = measure_point(host, task, {}).point; point.status != Status::ok)
        throw RunError(point.reason);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const Footprint footprint = find_workload("fft").footprint(task.problem);
    const double buffers = footprint.input_bytes + footprint.output_bytes;
    report.at_most("peak memory beyond the buffers, in MB",
                   (static_cast<double>(usage.ru_maxrss) * 1024 - buffers) / 1e6, 200,
                   "buffers of " + format_bytes(buffers));
}

}  // namespace

int main(int argc, char** argv) {
    return run([&](Report& report) {
        Host host;
        fmt::print("{}, {} cores\n", processor_name(), core_count());
        measure_memory(host, report);
        if (argc < 2 || std::string_view(argv[1]) != "--no-fft") compare_fft(host, report);
        for (const int threads : std::set{1, core_count()}) compare_dft(host, report, threads);
    });
}
