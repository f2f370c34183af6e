// The peaks of a group of cores, with a thread bound to each.
#include <atomic>
#include <barrier>
#include <cstring>
#include <future>

#include "core/base/error.hpp"
#include "core/device/cpu/cpu_device.hpp"
#include "core/device/cpu/peak_kernels.hpp"
#include "core/device/host_memory.hpp"
#include "core/device/topology.hpp"

namespace isoscope {
namespace {

class CpuProfiler : public Profiler {
public:
    CpuProfiler(int first_core, int cores) : first_core_(first_core), cores_(cores) {}

    PeakRun bandwidth(Traffic traffic) override {
        const std::size_t each = std::max<std::size_t>((1 << 30) / cores_ >> 12U << 12U, 32 << 20);
        const auto part = [this, each](int core) { return memory_->bytes().subspan(core * each, each); };
        if (!memory_) {
            check_memory(static_cast<double>(each) * cores_);
            memory_.emplace(each * cores_);
            // The thread that first touches a page gets it in its own socket's memory.
            on_all([&](int core) { std::memset(part(core).data(), 1, each); });
        }
        const auto run = [=](int core, std::int64_t repeats) {
            std::byte* const bytes = part(core).data();
            for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
                if (traffic == Traffic::read) read_all(part(core));
                if (traffic == Traffic::write) std::memset(bytes, static_cast<int>(1 + repeat % 100), each);
                if (traffic == Traffic::copy) std::memcpy(bytes + each / 2, bytes, each / 2);
                std::atomic_signal_fence(std::memory_order_seq_cst);
            }
        };
        return {static_cast<double>(each) * cores_,
                [=, this](std::int64_t repeats) { return on_all([&](int core) { run(core, repeats); }); }};
    }

    PeakRun transfer(bool /*is_upload*/, bool /*is_pinned*/, std::int64_t /*bytes*/) override {
        throw Unrunnable("the CPU works in host memory");
    }

    PeakRun launch() override { throw Unrunnable("the CPU launches no kernels"); }

    PeakRun arithmetic(Arithmetic kind, int width) override {
        if (kind == Arithmetic::int24) throw Unrunnable("the CPU has no 24-bit multiplication");
        return in_rounds([=](std::int64_t rounds) { return multiply_adds(kind, width, rounds); });
    }

    PeakRun function(MathFunction which) override {
        return in_rounds([=](std::int64_t rounds) { return function_calls(which, rounds); });
    }

private:
    /// The cores share the rounds out as they go, as in a workload, or the slowest would hold the peak down.
    PeakRun in_rounds(const std::function<double(std::int64_t)>& loop) const {
        return {loop(0) * cores_, [this, loop](std::int64_t rounds) {
                    const std::int64_t piece = 1 + rounds / 128;
                    std::atomic<std::int64_t> left = rounds * cores_;
                    return on_all([&](int) {
                        for (std::int64_t had = 0; (had = left.fetch_sub(piece)) > 0;) loop(std::min(had, piece));
                    });
                }};
    }

    /// From when all are ready until the last is done.
    double on_all(const std::function<void(int core)>& work) const {
        Stopwatch watch;
        std::barrier ready(cores_, [&]() noexcept { watch = {}; });
        std::vector<std::future<double>> threads;
        for (int core = 0; core < cores_; ++core) {
            threads.push_back(std::async(std::launch::async, [&, core] {
                std::optional<CoreBinding> binding;
                try {
                    binding.emplace(first_core_ + core, 1, CoreBinding::Scope::thread);
                } catch (const RunError&) {
                    ready.arrive_and_drop();
                    throw;
                }
                ready.arrive_and_wait();
                work(core);
                return watch.seconds();
            }));
        }
        double seconds = 0;
        for (auto& thread : threads) seconds = std::max(seconds, thread.get());
        return seconds;
    }

    int first_core_;
    int cores_;
    std::optional<HostBuffer> memory_;
};

}  // namespace

std::unique_ptr<Profiler> make_cpu_profiler(const DeviceName& name) {
    return std::make_unique<CpuProfiler>(name.first_core, name.cores > 0 ? name.cores : core_count());
}

}  // namespace isoscope
