#include "gpu/opencl/opencl_profiler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <fmt/format.h>

#include "core/base/stopwatch.hpp"
#include "core/device/host_memory.hpp"

namespace isoscope::opencl {
namespace {

/// Each work-item moves 16 vectors, which lie STRIDE apart. The buffer holds no zero sum, so reading never writes.
constexpr const char* traffic_source = R"(
#define EACH(step) const size_t first = STRIDE == 1 ? 16 * get_global_id(0) : 16 * STRIDE * get_group_id(0) + get_local_id(0); \
    _Pragma("unroll") for (size_t i = 0; i < 16; ++i) { const size_t at = first + i * STRIDE; step; }
kernel void read(global T* data, ulong apart) {
    T sum = 0;
    EACH(sum += data[at])
    if (any(sum == (T)0)) data[first] = sum;
}
kernel void write(global T* data, ulong apart) { EACH(data[at] = (T)(first | 1) & 0xFFFF) }
kernel void copy(global T* data, ulong apart) {
    T held[16];
    { EACH(held[i] = data[at]) }
    EACH(data[apart + at] = held[i])
})";

/// The chains start from values that the compiler cannot know, and all end in the output.
constexpr const char* chain_source = R"(
kernel void chains(global const T* in, global T* out, int rounds) {
    const T a = in[0], b = in[1];
    T x[CHAINS];
#pragma unroll
    for (int c = 0; c < CHAINS; ++c) x[c] = in[c + get_local_id(0) % 2] + a * (T)(c);
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < STEPS; ++i) x[i % CHAINS] = STEP(x[i % CHAINS]);
    }
    T sum = 0;
#pragma unroll
    for (int c = 0; c < CHAINS; ++c) sum += x[c];
    out[get_global_id(0)] = sum;
})";

class OpenclProfiler : public Profiler {
public:
    explicit OpenclProfiler(Accelerator& on) : on_(on), queue_(on.context, on.device) {}

    PeakRun bandwidth(Traffic traffic) override {
        return reporting([&] {
            const std::size_t bytes = std::bit_floor(std::min<cl_ulong>(
                {on_.shares_memory ? 1U << 30U : 1ULL << 32U, on_.device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                 on_.device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 4}));
            if (data_() == nullptr) {
                data_ = on_.buffer(bytes);
                queue_.enqueueFillBuffer(data_, cl_uint{0x01020304}, 0, bytes);
            }
            std::pair<double, PeakRun> best{INFINITY, {}};
            for (const std::size_t width : {2, 4, 16}) {
                const PeakRun run = moving(traffic, bytes, width);
                run.seconds(1);
                if (const double seconds = run.seconds(on_.shares_memory ? 1 : 4); seconds < best.first)
                    best = {seconds, run};
            }
            return best.second;
        });
    }

    PeakRun transfer(bool is_upload, bool is_pinned, std::int64_t bytes) override {
        data_ = cl::Buffer();
        return reporting([&] {
            const cl::Buffer there = on_.buffer(bytes);
            const auto pageable = std::make_shared<HostBuffer>(is_pinned ? 0 : bytes, false);
            const auto here =
                is_pinned ? on_.pinned(bytes) : std::shared_ptr<std::byte>(pageable, pageable->bytes().data());
            std::memset(here.get(), 1, bytes);
            queue_.enqueueWriteBuffer(there, CL_TRUE, 0, bytes, here.get());
            return repeating(static_cast<double>(bytes), [=, this, there = there] {
                is_upload ? queue_.enqueueWriteBuffer(there, CL_FALSE, 0, bytes, here.get())
                          : queue_.enqueueReadBuffer(there, CL_FALSE, 0, bytes, here.get());
                queue_.finish();
            });
        });
    }

    PeakRun launch() override {
        return reporting([this] {
            return repeating(1, [this, kernel = on_.kernel("kernel void nothing() {}", "nothing")] {
                queue_.enqueueNDRangeKernel(kernel, {}, 1, 1);
                queue_.finish();
            });
        });
    }

    PeakRun arithmetic(Arithmetic kind, int width) override {
        // A CPU needs eight chains to hide its latency. A GPU has other threads for that, and few registers for each.
        const int chains = on_.is_cpu ? 8 : std::max(1, 8 / width);
        const int steps = on_.is_cpu ? 32 : 512 / width;
        // With a constant to add, for three registers can clash in a GPU's banks and cost a third of the peak.
        if (kind == Arithmetic::f32) return chained<cl_float>("float", width, chains, steps, "x * a + 0.25f", 2);
        if (kind == Arithmetic::int24) return chained<cl_int>("int", width, chains, steps, "mad24(x, x, b)", 2);
        if (kind == Arithmetic::int32) return chained<cl_uint>("uint", width, chains, steps, "x * x + b", 2);
        on_.require_f64();
        return chained<cl_double>("double", width, chains, steps, "x * a + 0.25", 2);
    }

    PeakRun function(MathFunction which) override {
        const char* call = std::array{"sqrt(x)", "exp(x)", "log(x)", "sin(x)", "cos(x)", "pow(x, x)"}.at(
            static_cast<std::size_t>(which));
        return chained<cl_float>("float", on_.is_cpu ? 8 : 1, 4, 4, fmt::format("{} * 0.01f + 1.2f", call), 1);
    }

private:
    PeakRun repeating(double amount, const std::function<void()>& enqueue) const {
        return timing(amount, [enqueue](std::int64_t repeats) {
            for (std::int64_t repeat = 0; repeat < repeats; ++repeat) enqueue();
        });
    }

    PeakRun timing(double amount, const std::function<void(std::int64_t)>& enqueue) const {
        return {amount, [this, enqueue](std::int64_t repeats) {
                    return reporting([&] {
                        const Stopwatch watch;
                        enqueue(repeats);
                        queue_.finish();
                        return watch.seconds();
                    });
                }};
    }

    PeakRun moving(Traffic traffic, std::size_t bytes, std::size_t width) {
        cl::Kernel kernel = on_.kernel(fmt::format("#define T uint{}\n#define STRIDE {}\n{}", width,
                                                   on_.is_cpu ? 1 : on_.usual_group, traffic_source),
                                       std::array{"read", "write", "copy"}.at(static_cast<std::size_t>(traffic)));
        const cl_ulong vectors = bytes / sizeof(cl_uint) / width / (traffic == Traffic::copy ? 2 : 1);
        kernel.setArg(0, data_);
        kernel.setArg(1, vectors);
        return repeating(static_cast<double>(bytes),
                         [=, this] { queue_.enqueueNDRangeKernel(kernel, {}, vectors / 16, on_.usual_group); });
    }

    template <class Value>
    PeakRun chained(const char* type, int width, int chains, int steps, const std::string& step, int operations) {
        return reporting([&] {
            const std::string constants =
                fmt::format("{}#define T {}{}\n#define CHAINS {}\n#define STEPS {}\n#define STEP(x) ({})\n",
                            sizeof(Value) == 8 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "", type,
                            width > 1 ? std::to_string(width) : "", chains, steps, step);
            const std::size_t items = on_.compute_units * on_.usual_group * (on_.is_cpu ? 16 : 256);
            std::array<Value, 256> starts{};
            for (std::size_t i = 0; i < starts.size(); ++i)
                starts.at(i) = static_cast<Value>(std::is_integral_v<Value> ? 3.0 + static_cast<double>(i)
                                                                            : 0.5 + 1e-3 * static_cast<double>(i));
            const std::array buffers{on_.buffer(sizeof starts, CL_MEM_COPY_HOST_PTR, starts.data()),
                                     on_.buffer(items * width * sizeof(Value))};
            return timing(static_cast<double>(items) * width * steps * operations,
                          [=, this, buffers = buffers,
                           kernel = on_.kernel(constants + chain_source, "chains")](std::int64_t rounds) mutable {
                              kernel.setArg(0, buffers[0]);
                              kernel.setArg(1, buffers[1]);
                              kernel.setArg(2, static_cast<cl_int>(rounds));
                              queue_.enqueueNDRangeKernel(kernel, {}, items, on_.usual_group);
                          });
        });
    }

    Accelerator& on_;
    cl::CommandQueue queue_;
    cl::Buffer data_;
};

}  // namespace

std::unique_ptr<Profiler> make_profiler(Accelerator& accelerator) {
    return std::make_unique<OpenclProfiler>(accelerator);
}

}  // namespace isoscope::opencl
