#include "gpu/cuda/cuda_queues.hpp"

#include "gpu/cuda/cufft_plan.hpp"
#include "gpu/cuda/executors.hpp"
#include "gpu/cuda/rearrange_kernel.hpp"

namespace isoscope::cuda {
namespace {

class CudaQueues : public GpuQueues {
public:
    CudaQueues(const Job& job, const Context& context) : job_(job, context) {}

    void enter() override { job_.context.enter(); }
    Memory allocate(std::int64_t bytes) override { return cuda::allocate(bytes); }

    std::function<void()> plan(const Problem& batch, const Memory& from, const Memory& to) override {
        return [=, this, plan = CufftPlan(batch)] {
            plan.transform(bytes_of(from), bytes_of(to), stream(Queue::kernels));
        };
    }

    void rearrange(const Memory& from, const Memory& to, const Rearrangement& how) override {
        check(launch_rearrangement(from.get(), to.get(), how, job_.problem.precision == Precision::f32,
                                   stream(Queue::kernels).get()),
              "launching the kernel");
    }

    void copy(Queue direction, const Copy& copy) override {
        std::byte* const device = bytes_of(copy.memory) + copy.offset;
        cudaStream_t on = stream(direction).get();
        const bool is_upload = direction == Queue::uploads;
        // One run of bytes is copied faster, and a pitch must be below 2 GiB.
        if (copy.rows == 1 || (copy.bytes == copy.pitch && copy.bytes == copy.host_pitch)) {
            const std::span host(copy.host, copy.bytes * copy.rows);
            return is_upload ? upload(device, host, stream(direction)) : download(host, device, stream(direction));
        }
        check(is_upload ? cudaMemcpy2DAsync(device, copy.pitch, copy.host, copy.host_pitch, copy.bytes, copy.rows,
                                            cudaMemcpyHostToDevice, on)
                        : cudaMemcpy2DAsync(copy.host, copy.host_pitch, device, copy.pitch, copy.bytes, copy.rows,
                                            cudaMemcpyDeviceToHost, on),
              "copying rows");
    }

    Mark mark(Queue queue) override {
        Event event = make_event(cudaEventDisableTiming);
        record(event, stream(queue));
        return event;
    }
    void start_after(Queue queue, const Mark& mark) override {
        check(cudaStreamWaitEvent(stream(queue).get(), static_cast<cudaEvent_t>(mark.get())), "ordering two streams");
    }
    void wait(const Mark& mark) override {
        check(cudaEventSynchronize(static_cast<cudaEvent_t>(mark.get())), "running on the GPU");
    }

private:
    static std::byte* bytes_of(const Memory& memory) { return static_cast<std::byte*>(memory.get()); }
    const Stream& stream(Queue queue) const { return streams_.at(static_cast<std::size_t>(queue)); }

    GpuJob job_;
    std::array<Stream, 3> streams_{make_stream(), make_stream(), make_stream()};
};

}  // namespace

std::unique_ptr<GpuQueues> make_queues(const Job& job, const Context& context) {
    return std::make_unique<CudaQueues>(job, context);
}

}  // namespace isoscope::cuda
