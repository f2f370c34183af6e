// The GPU's transforms beside a bare cuFFT loop, the link's two-way copy and the multiply-add peak.
#include <cufft.h>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "gpu/cuda/handles.hpp"
#include "tests/benchmarks/comparison.hpp"
#include "tests/benchmarks/multiply_add_peak.hpp"

namespace {

using namespace isoscope;
using namespace isoscope::bench;
using namespace isoscope::cuda;

Timer kernel_timer(StagedRun& staged) {
    staged.upload();
    return [&](std::int64_t repeats) { return staged.kernel(repeats) / static_cast<double>(repeats); };
}

void compare_kernel(Host& host, Report& report, const char* n, const char* batch) {
    const Task task = task_of({{"device", "cuda:0"}, {"n", n}, {"batch", batch}});
    Trial trial(host, task);
    const auto staged = trial.runner().executor(0).staged();

    const Stream stream = make_stream();
    const HostBuffer values(task.problem.n * task.problem.batch * 8);
    const DeviceMemory input = allocate(values.bytes().size());
    const DeviceMemory output = allocate(values.bytes().size());
    find_workload("fft").fill_input(task.problem, values.bytes());
    upload(input.get(), values.bytes(), stream);
    cufftHandle plan = 0;
    if (cufftPlan1d(&plan, static_cast<int>(task.problem.n), CUFFT_C2C, static_cast<int>(task.problem.batch)) !=
            CUFFT_SUCCESS ||
        cufftSetStream(plan, stream.get()) != CUFFT_SUCCESS) {
        throw RunError("cuFFT could not plan");
    }
    const auto bare = [&](std::int64_t repeats) {
        return timed(stream,
                     [&] {
                         for (std::int64_t i = 0; i < repeats; ++i) {
                             if (cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(input.get()),
                                              reinterpret_cast<cufftComplex*>(output.get()),
                                              CUFFT_FORWARD) != CUFFT_SUCCESS)
                                 throw RunError("cuFFT failed");
                         }
                     }) /
               static_cast<double>(repeats);
    };
    const auto seconds = side_by_side({kernel_timer(*staged), bare}, 0.5);
    cufftDestroy(plan);
    report.at_least(fmt::format("fft n={} batch={}: kernel's speed over bare cuFFT", n, batch), seconds[1] / seconds[0],
                    0.97, format_seconds(seconds[0]));
}

void compare_transfers(Host& host, Report& report) {
    constexpr std::size_t bytes = 1 << 30;
    Trial trial(host, task_of({{"device", "cuda:0"}, {"n", "1024"}, {"batch", "2^17"}}));
    trial.choose_split();
    trial.verify([&] { trial.time(1); });

    const auto pinned = [] {
        void* start = nullptr;
        check(cudaMallocHost(&start, bytes), "allocating pinned memory");
        return std::shared_ptr<std::byte>(static_cast<std::byte*>(start), cudaFreeHost);
    };
    const auto from = pinned();
    const auto to = pinned();
    const std::array device{allocate(bytes), allocate(bytes)};
    const std::array streams{make_stream(), make_stream()};
    const auto duplex = [&](std::int64_t) {
        const Stopwatch watch;
        upload(device[0].get(), {from.get(), bytes}, streams[0]);
        download({to.get(), bytes}, device[1].get(), streams[1]);
        for (const Stream& stream : streams) finish(stream);
        return watch.seconds();
    };
    const auto seconds = side_by_side({trial.timeable().time, duplex}, 2);
    report.at_most("1 GiB of n=1024, host to host: time over a two-way copy", seconds[0] / seconds[1], 1.1,
                   fmt::format("{} against {}", format_seconds(seconds[0]), format_seconds(seconds[1])));
}

void compare_dft(Host& host, Report& report) {
    Trial trial(host, task_of({{"workload", "dft"}, {"device", "cuda:0"}, {"n", "2^20"}}));
    trial.choose_split();
    trial.verify([&] { trial.time(1); });
    const Stream stream = make_stream();
    const DeviceMemory sink = allocate(sizeof(float));
    double operations = 0;
    const auto peak = [&](std::int64_t) {
        return timed(stream,
                     [&] { operations = gpu_multiply_adds(512, reinterpret_cast<float*>(sink.get()), stream.get()); });
    };
    const auto seconds = side_by_side({trial.timeable().time, peak}, 2);
    const double ours = find_workload("dft").work(1 << 20, 1) / seconds[0];
    report.at_least("dft n=2^20, host to host: part of the multiply-add peak", ours * seconds[1] / operations, 0.8,
                    fmt::format("{:.1f} of {:.1f} TFLOP/s", ours / 1e12, operations / seconds[1] / 1e12));
}

}  // namespace

int main() {
    return run([](Report& report) {
        Host host;
        const DeviceListing gpu = host.list().at(1);
        fmt::print("{}\n", gpu.reason.empty() ? gpu.name : "The GPU's benchmarks are skipped: " + gpu.reason);
        if (!gpu.reason.empty()) return;
        compare_kernel(host, report, "1024", "2^17");
        compare_kernel(host, report, "1000", "64");
        compare_kernel(host, report, "2^20", "16");
        compare_transfers(host, report);
        compare_dft(host, report);
    });
}
