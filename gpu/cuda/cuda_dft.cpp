// `dft` on the GPU. Every bin needs the whole input, so that goes up first; then pieces of bins take turns on two
// streams, one downloading while the other computes.
#include <array>

#include "core/base/error.hpp"
#include "core/workload/fourier.hpp"
#include "gpu/cuda/dft_kernel.hpp"
#include "gpu/cuda/executors.hpp"

namespace isoscope::cuda {
namespace {

class CudaDft : public Executor {
public:
    CudaDft(const Job& job, const Context& context)
        : job_(job, context),
          input_(allocate(job.buffers.input.size())),
          output_(allocate(job.buffers.output.size())) {}

    Traits traits() const override { return {}; }

    void work(WorkFeed& feed) override {
        // Pieces of a few milliseconds hide their launches and let a cancel through.
        constexpr std::int64_t terms_a_piece = 1LL << 34;
        const std::int64_t piece =
            std::max<std::int64_t>(1, terms_a_piece / job_.problem.n / dft_block_bins) * dft_block_bins;
        const std::size_t value_bytes = job_.problem.complex_bytes();
        Range units = feed.take(piece);
        if (units.count == 0) return;

        job_.context.enter();
        upload(input_.get(), job_.buffers.input, streams_[0]);
        check(cudaEventRecord(uploaded_.get(), streams_[0].get()), "recording an event");
        for (std::size_t turn = 0; units.count > 0; units = feed.take(piece), ++turn) {
            const Stream& stream = streams_.at(turn % streams_.size());
            if (turn == 1) check(cudaStreamWaitEvent(stream.get(), uploaded_.get()), "waiting for the upload");
            if (turn >= streams_.size()) finish(stream);
            launch(units, stream);
            const std::size_t offset = units.first * value_bytes;
            download(job_.buffers.output.subspan(offset, units.count * value_bytes), output_.get() + offset, stream);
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
            launch({0, job_.problem.n * job_.problem.batch}, stream);
        });
    }

private:
    void launch(Range units, const Stream& stream) const {
        const Problem& problem = job_.problem;
        for_each_transform(units, problem.n, [&](std::int64_t offset, Range bins) {
            const std::size_t start = offset * problem.complex_bytes();
            const DftLaunch what{input_.get() + start, output_.get() + start, problem.n,   bins.first,
                                 bins.count,           job_.context.sms(),    stream.get()};
            check(problem.precision == Precision::f32 ? launch_dft_f32(what) : launch_dft_f64(what),
                  "launching the kernel");
        });
    }

    GpuJob job_;
    DeviceMemory input_;
    DeviceMemory output_;
    std::array<Stream, 2> streams_{make_stream(), make_stream()};
    Event uploaded_ = make_event(cudaEventDisableTiming);
};

}  // namespace

std::unique_ptr<Executor> prepare_dft(const Job& job, const Context& context) {
    if (job.problem.n > 1LL << 30) throw Unrunnable("the GPU's direct transform takes n up to 2^30");
    return std::make_unique<CudaDft>(job, context);
}

}  // namespace isoscope::cuda
