#include "gpu/cuda/resident_executor.hpp"

#include <array>
#include <bit>

#include "core/base/error.hpp"

namespace isoscope::cuda {
namespace {

class ResidentExecutor : public Executor {
public:
    ResidentExecutor(const Job& job, const Context& context, ResidentKernel kernel)
        : job_(job, context),
          kernel_(std::move(kernel)),
          input_(job.buffers.input.empty() ? nullptr : allocate(job.buffers.input.size())),
          output_(allocate(job.buffers.output.size())),
          host_output_(kernel_.can_write_to_host && !job_.pins.empty() ? address_for_kernels(job.buffers.output)
                                                                       : nullptr) {}

    Traits traits() const override {
        // Robbing a CPU takes a launch for each of its threads.
        Traits traits{.grain = kernel_.grain, .piece = kernel_.piece, .pieces_in_hand = 0, .theft_seconds = 3e-4};
        if (kernel_.resident_threads == 0) return traits;
        const auto attribute = [&](cudaDeviceAttr which) {
            int value = 0;
            check(cudaDeviceGetAttribute(&value, which, job_.context.device()), "asking about the GPU");
            return static_cast<double>(value);
        };
        traits.occupancy = kernel_.resident_threads / attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
        traits.cycles_a_second = 1e3 * attribute(cudaDevAttrClockRate) * job_.context.sms();
        return traits;
    }

    void work(WorkFeed& feed) override {
        Range units = feed.take();
        if (units.count == 0) return;

        job_.context.enter();
        upload(input_.get(), job_.buffers.input, streams_[0]);
        if (units.count < kernel_.units) hand_over(streams_[0], uploaded_, streams_[1]);
        bool is_stealing = false;
        for (std::size_t turn = 0; units.count > 0; units = feed.take()) {
            const Stream& stream = streams_.at(turn % streams_.size());
            enqueue(units, stream);
            if (++turn >= streams_.size()) finish(streams_.at(turn % streams_.size()));
            // Only once its own work is done can it tell whether another device has fallen behind.
            if (!is_stealing && !feed.has_own_work()) {
                finish(stream);
                is_stealing = true;
            }
        }
        for (const Stream& stream : streams_) finish(stream);
    }

    std::unique_ptr<StagedRun> staged() override {
        job_.context.enter();
        // Or the results of earlier runs would pass for this one's.
        check(cudaMemsetAsync(output_.get(), 0xFF, job_.buffers.output.size(), streams_[0].get()),
              "clearing the output");
        finish(streams_[0]);
        return std::make_unique<WholeRun>(job_.buffers, input_, output_, [this](const Stream& stream) {
            kernel_.launch({0, kernel_.units}, input_.get(), output_.get(), stream.get());
        });
    }

private:
    void enqueue(Range units, const Stream& stream) const {
        if (host_output_ != nullptr) return kernel_.launch(units, input_.get(), host_output_, stream.get());
        kernel_.launch(units, input_.get(), output_.get(), stream.get());
        const std::size_t unit_bytes = job_.buffers.output.size() / kernel_.units;
        const std::size_t offset = units.first * unit_bytes;
        download(job_.buffers.output.subspan(offset, units.count * unit_bytes), output_.get() + offset, stream);
    }

    GpuJob job_;
    ResidentKernel kernel_;
    DeviceMemory input_;
    DeviceMemory output_;
    std::byte* host_output_;
    std::array<Stream, 2> streams_{make_stream(), make_stream()};
    Event uploaded_ = make_event(cudaEventDisableTiming);
};

}  // namespace

KernelShape shape_of(const Setup& setup) {
    if (setup.number(setting::block) == 0) return {};
    const KernelShape shape{setup.number(setting::block), setup.number(setting::thread_work)};
    if (shape.threads % 32 != 0 || shape.threads > most_block_threads)
        throw Unrunnable("a block has a multiple of 32 threads, up to " + std::to_string(most_block_threads));
    if (!std::has_single_bit(static_cast<unsigned>(shape.thread_work)) || shape.thread_work > 8)
        throw Unrunnable("a thread's work is 1, 2, 4 or 8");
    return shape;
}

int resident_threads(const void* kernel, KernelShape shape, const Context& context) {
    if (shape.threads == 0) return 0;
    context.enter();
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, shape.threads, 0), "asking for the occupancy");
    return blocks * shape.threads;
}

std::unique_ptr<Executor> make_resident_executor(const Job& job, const Context& context, ResidentKernel kernel) {
    return std::make_unique<ResidentExecutor>(job, context, std::move(kernel));
}

}  // namespace isoscope::cuda
