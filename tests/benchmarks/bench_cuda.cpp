// The GPU's transforms beside a bare cuFFT loop, copies of the same bytes, and the multiply-add peak.
#include <numeric>

#include <cufft.h>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/cpu/streaming.hpp"
#include "core/device/topology.hpp"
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

/// Moves what the two passes of a shared transform must move, in single runs of memory, and computes nothing.
class SharedCopy {
public:
    explicit SharedCopy(std::size_t bytes) : input_(bytes), output_(bytes), device_{allocate(bytes), allocate(bytes)} {
        for (const HostBuffer* buffer : {&input_, &output_}) {
            std::ranges::fill(buffer->bytes(), std::byte{1});
            pins_.push_back(pin(buffer->bytes()));
        }
        std::iota(cores_.rbegin(), cores_.rend(), 0);
    }

    double seconds(double gpu_share) {
        const auto whole = [&](double share) {
            return static_cast<std::size_t>(share * static_cast<double>(input_.bytes().size())) / piece * piece;
        };
        const std::size_t own = whole(gpu_share);
        const std::size_t exchanged = whole(gpu_share * (1 - gpu_share));
        bool is_first_pass = true;
        std::atomic<std::size_t> next = 0;
        ThreadPool pool(cores_, [&](std::size_t lane) {
            const auto from = is_first_pass ? input_.bytes() : output_.bytes();
            if (lane == 0) {
                upload(device_[0].get(), from.first(is_first_pass ? own : exchanged), streams_[0]);
                download(output_.bytes().first(own).last(is_first_pass ? exchanged : own), device_[1].get(),
                         streams_[1]);
                for (const Stream& stream : streams_) finish(stream);
            }
            for (std::size_t at = 0; lane > 0 && (at = own + next++ * piece) < from.size();)
                stream_out(from.subspan(at, piece), &output_.bytes()[at], &from[at] + 4096);
            finish_streaming();
        });
        const CoreBinding binding(cores_.front(), 1, CoreBinding::Scope::thread);
        pool.wake();
        const Stopwatch watch;
        pool.run();
        is_first_pass = false;
        next = 0;
        pool.run();
        const double elapsed = watch.seconds();
        pool.rest();
        return elapsed;
    }

private:
    static constexpr std::size_t piece = 512 << 10;

    HostBuffer input_;
    HostBuffer output_;
    std::vector<std::shared_ptr<void>> pins_;
    std::array<DeviceMemory, 2> device_;
    std::array<Stream, 2> streams_{make_stream(), make_stream()};
    std::vector<int> cores_ = std::vector<int>(core_count());
};

void compare_shared(Host& host, const char* shape) {
    const Task task = task_of({{"device", "cuda:0"}, {"shape", shape}});
    Trial alone(host, task);
    Trial hybrid(host, task_of({{"device", "cpu+cuda:0"}, {"shape", shape}}));
    for (Trial* trial : {&alone, &hybrid}) trial->choose_split();
    SharedCopy copy(task.problem.input_bytes());
    std::vector<Timer> timers{alone.timeable().time, hybrid.timeable().time};
    for (const double share : {0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9})
        timers.emplace_back([&copy, share](std::int64_t) { return copy.seconds(share); });
    const auto seconds = side_by_side(timers, 2.5);
    const double copying = *std::min_element(seconds.begin() + 2, seconds.end());
    Report::note(fmt::format("{} on both devices: time over copying its bytes", shape), seconds[1] / copying,
                 fmt::format("{} against {}; the GPU alone takes {}", format_seconds(seconds[1]),
                             format_seconds(copying), format_seconds(seconds[0])));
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
        for (const char* shape : {"256x256x256", "512x512x512", "8192x8192"}) compare_shared(host, shape);
        compare_dft(host, report);
    });
}
