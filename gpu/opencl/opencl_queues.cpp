#include "gpu/opencl/opencl_queues.hpp"

#include "core/base/error.hpp"
#include "core/device/gpu_passes.hpp"
#include "gpu/opencl/session.hpp"
#include "gpu/opencl/vkfft_plan.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* rearrange_source = R"(
typedef struct {
    long count_i, count_j, run, from_first, from_i, from_j, to_first, to_i, to_j, period, first_group, conjugates, is_real;
} Rearrangement;

kernel void rearrange(global const real* from, global real* to, const Rearrangement how) {
    const uint index = get_global_id(0), line = index / (uint)how.run, k = index % (uint)how.run;
    const uint i = line / (uint)how.count_j, j = line % (uint)how.count_j;
    if (i >= how.count_i) return;
    const long source = how.from_first + i * how.from_i + j * how.from_j + k;
    const long target = how.to_first + i * how.to_i + j * how.to_j + k;
    if (how.is_real) {
        to[target] = from[source];
        return;
    }
    real2 x = vload2(source, from);
    if (how.conjugates) x.y = -x.y;
    if (how.period > 0) {
        const real half_turns = -2 * (real)((how.first_group + i) * j) / (real)how.period;
        const real re = cospi(half_turns), im = sinpi(half_turns);
        x = (real2)(x.x * re - x.y * im, x.x * im + x.y * re);
    }
    vstore2(x, target, to);
})";

class OpenclQueues : public GpuQueues {
public:
    OpenclQueues(Accelerator& accelerator, Precision precision)
        : accelerator_(accelerator),
          kernel_(accelerator.kernel(real_types(precision) + rearrange_source, "rearrange")) {
        for (cl::CommandQueue& queue : queues_) queue = {accelerator.context, accelerator.device};
    }

    // A failed run may have left commands that use the host's buffers.
    ~OpenclQueues() override {
        for (const cl::CommandQueue& queue : queues_) clFinish(queue());
    }

    Memory allocate(std::int64_t bytes) override {
        const auto buffer = std::make_shared<cl::Buffer>(accelerator_.buffer(bytes));
        // A short piece goes through the full plan, which must not meet values that are slow to compute with.
        queue(Queue::kernels).enqueueFillBuffer(*buffer, cl_uint{0}, 0, bytes);
        queue(Queue::kernels).finish();
        return buffer;
    }

    std::function<void()> plan(const Problem& batch, const Memory& from, const Memory& to) override {
        return [plan = std::make_shared<VkfftPlan>(queue(Queue::kernels)(), buffer_of(from)(), buffer_of(to)(),
                                                   batch)] { plan->enqueue(0); };
    }

    void rearrange(const Memory& from, const Memory& to, const Rearrangement& how) override {
        reporting([&] {
            kernel_.setArg(0, buffer_of(from));
            kernel_.setArg(1, buffer_of(to));
            kernel_.setArg(2, how);
            const std::size_t group = accelerator_.usual_group;
            queue(Queue::kernels).enqueueNDRangeKernel(kernel_, {}, (how.values() + group - 1) / group * group, group);
        });
    }

    void copy(Queue direction, const Copy& copy) override {
        const auto size = [](std::int64_t count) { return static_cast<std::size_t>(count); };
        const std::array<std::size_t, 3> place{size(copy.offset % copy.pitch), size(copy.offset / copy.pitch), 0};
        const std::array<std::size_t, 3> region{size(copy.bytes), size(copy.rows), 1};
        const cl::Buffer& buffer = buffer_of(copy.memory);
        reporting([&] {
            direction == Queue::uploads
                ? queue(direction).enqueueWriteBufferRect(buffer, CL_FALSE, place, {}, region, copy.pitch, 0,
                                                          copy.host_pitch, 0, copy.host)
                : queue(direction).enqueueReadBufferRect(buffer, CL_FALSE, place, {}, region, copy.pitch, 0,
                                                         copy.host_pitch, 0, copy.host);
        });
    }

    Mark mark(Queue of) override {
        const auto events = std::make_shared<Events>(1);
        reporting([&] {
            queue(of).enqueueMarkerWithWaitList(nullptr, events->data());
            queue(of).flush();
        });
        return events;
    }
    void start_after(Queue next, const Mark& mark) override {
        reporting([&] { queue(next).enqueueBarrierWithWaitList(static_cast<Events*>(mark.get())); });
    }
    void wait(const Mark& mark) override {
        reporting([&] { cl::WaitForEvents(*static_cast<Events*>(mark.get())); });
    }

private:
    using Events = std::vector<cl::Event>;

    static const cl::Buffer& buffer_of(const Memory& memory) { return *static_cast<cl::Buffer*>(memory.get()); }
    const cl::CommandQueue& queue(Queue which) const { return queues_.at(static_cast<std::size_t>(which)); }

    Accelerator& accelerator_;
    cl::Kernel kernel_;
    std::array<cl::CommandQueue, 3> queues_;
};

}  // namespace

std::unique_ptr<Executor> make_passes_if_needed(Accelerator& accelerator, const Job& job) {
    const double room_bytes =
        gpu_room_bytes(job, static_cast<double>(accelerator.device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()));
    const auto largest_bytes = static_cast<double>(accelerator.device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
    const auto bytes = static_cast<double>(std::max(job.buffers.input.size(), job.buffers.output.size()));
    // VkFFT may take a third buffer.
    if (!shares_one_transform(job) && bytes <= std::min(room_bytes / 3, largest_bytes)) return nullptr;
    if (job.problem.precision == Precision::f64) accelerator.require_f64();
    if (job.setup.word(setting::memory) == "svm") throw Unrunnable("its library takes no shared virtual memory");
    return make_gpu_passes(job, std::make_unique<OpenclQueues>(accelerator, job.problem.precision),
                           bytes <= largest_bytes ? room_bytes : std::min(room_bytes, largest_bytes));
}

}  // namespace isoscope::opencl
