// `fft` through FFTW. Our threads share out a batch; FFTW's own take a single transform, or a few large ones.
#include <algorithm>
#include <array>

#include "core/device/cpu/fftw_plan.hpp"
#include "core/device/cpu/streaming.hpp"
#include "core/device/device.hpp"

namespace isoscope {
namespace {

class CpuFft : public Executor {
public:
    explicit CpuFft(const Job& job)
        : job_(job), transform_bytes_(job.problem.n * static_cast<std::int64_t>(job.problem.complex_bytes())) {
        const std::int64_t batch = job.problem.batch;
        const int threads = job.setup.threads();
        traits_.spawns_threads = batch < threads && !job.shared && (batch == 1 || job.problem.n >= large_points);
        if (traits_.spawns_threads) {
            traits_.grain = traits_.piece = batch;
            blocks_[0] = plan(0, batch, threads);
            return;
        }
        traits_.lanes = threads;
        // Short transforms run in blocks, which spreads the cost of a call and lets FFTW vectorise across them.
        // Larger blocks are no faster, and divide a small batch unevenly among the threads.
        const std::int64_t block =
            std::clamp<std::int64_t>(block_points / job.problem.n, 1, std::max<std::int64_t>(1, batch / threads));
        traits_.grain = block;
        traits_.piece = block * std::max<std::int64_t>(1, piece_bytes / (block * transform_bytes_));
        for (std::int64_t first = 0; first < std::min(batch, 1 + transform_bytes_ % alignment_bytes / 8); ++first) {
            singles_.at(first) = plan(first, 1, 1);
            if (first + block <= batch) blocks_.at(first) = block == 1 ? singles_.at(first) : plan(first, block, 1);
        }
        const bool may_stream = can_stream && job.buffers.input.size() >= least_streamed_bytes &&
                                job.problem.placement == Placement::out_of_place &&
                                transform_bytes_ % alignment_bytes == 0 && transform_bytes_ <= most_scratch_bytes;
        if (!may_stream) return;
        traits_.variants = 2;
        streamed_ = std::clamp<std::int64_t>(scratch_bytes / transform_bytes_, 1, block);
        stream_plan_ = streamed_ == 1 ? singles_[0] : plan(0, streamed_, 1);
    }

    Traits traits() const override {
        Traits traits = traits_;
        if (streams_) traits.note = "the CPU streamed its results past the caches";
        return traits;
    }

    void choose_variant(int variant) override { streams_ = variant == 1; }

    void work(WorkFeed& feed) override {
        for (Range range = feed.take(); range.count > 0; range = feed.take()) {
            for (std::int64_t at = streams_ ? stream(range) : range.first, end = range.first + range.count; at < end;) {
                const std::int64_t offset = at * transform_bytes_;
                const bool whole_block = end - at >= traits_.grain;
                (whole_block ? blocks_ : singles_)[offset % alignment_bytes / 8]->execute(&job_.buffers.input[offset],
                                                                                          &job_.buffers.output[offset]);
                at += whole_block ? traits_.grain : 1;
            }
        }
        if (streams_) finish_streaming();
    }

private:
    static constexpr std::int64_t large_points = 1 << 16;
    static constexpr std::int64_t block_points = 2048;
    static constexpr std::int64_t piece_bytes = 128 << 10;
    static constexpr std::int64_t alignment_bytes = 16;

    static constexpr std::size_t least_streamed_bytes = 4 << 20;
    static constexpr std::int64_t scratch_bytes = 8 << 10;
    static constexpr std::int64_t most_scratch_bytes = 512 << 10;

    /// Transforms into a scratch array that stays in the core's cache. Returns the first transform that is left over.
    std::int64_t stream(Range range) const {
        struct alignas(64) Line {
            std::array<std::byte, 64> bytes;
        };
        thread_local std::vector<Line> lines;
        const std::size_t bytes = streamed_ * transform_bytes_;
        lines.resize(bytes / sizeof(Line) + 1);
        const auto scratch = std::as_writable_bytes(std::span(lines)).first(bytes);
        std::int64_t at = range.first;
        for (; at + streamed_ <= range.first + range.count; at += streamed_) {
            const std::size_t offset = at * transform_bytes_;
            stream_plan_->execute(&job_.buffers.input[offset], scratch.data());
            stream_out(scratch, &job_.buffers.output[offset],
                       &job_.buffers.input[std::min(offset + bytes, job_.buffers.input.size() - bytes)]);
        }
        return at;
    }

    std::shared_ptr<const FftwPlan> plan(std::int64_t first, std::int64_t transforms, int threads) {
        const std::int64_t offset = first * transform_bytes_;
        auto made = FftwPlan::get(
            {job_.problem.n, transforms, threads, job_.problem.precision, job_.setup.word(setting::planner)},
            &job_.buffers.input[offset], &job_.buffers.output[offset], &job_.planning);
        traits_.plan_seconds += made->plan_seconds();
        if (made->stored().rigour != job_.setup.word(setting::planner)) traits_.lesser_rigour = made->stored().rigour;

        return made;
    }

    Job job_;
    Traits traits_;
    std::int64_t transform_bytes_;
    bool streams_ = false;
    /// How many transforms are streamed at a time.
    std::int64_t streamed_ = 1;
    std::shared_ptr<const FftwPlan> stream_plan_;
    // With an odd n in f32 every second transform is off FFTW's alignment, and needs plans of its own.
    std::array<std::shared_ptr<const FftwPlan>, 2> blocks_;
    std::array<std::shared_ptr<const FftwPlan>, 2> singles_;
};

}  // namespace

std::unique_ptr<Executor> prepare_fft(const Job& job) {
    return std::make_unique<CpuFft>(job);
}

}  // namespace isoscope
