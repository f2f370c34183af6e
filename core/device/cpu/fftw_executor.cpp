// `fft` through FFTW. Our threads share out a batch; FFTW's own take a single transform, or a few large ones.
#include <algorithm>
#include <array>
#include <numeric>

#include "core/device/cpu/fft_executors.hpp"
#include "core/device/cpu/fftw_plan.hpp"
#include "core/device/cpu/streaming.hpp"

namespace isoscope {
namespace {

class CpuFft : public Executor {
public:
    explicit CpuFft(const Job& job)
        : job_(job),
          input_bytes_(job.problem.input_bytes()),
          output_bytes_(job.problem.output_bytes()),
          alignments_(alignment_bytes / std::gcd(alignment_bytes, std::gcd(input_bytes_, output_bytes_))) {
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
        traits_.piece = block * std::max<std::int64_t>(1, piece_bytes / (block * input_bytes_));
        for (std::int64_t first = 0; first < std::min(batch, alignments_); ++first) {
            singles_.at(first) = plan(first, 1, 1);
            if (first + block <= batch) blocks_.at(first) = block == 1 ? singles_.at(first) : plan(first, block, 1);
        }
        const bool may_stream = can_stream && job.buffers.input.size() >= least_streamed_bytes &&
                                job.problem.placement == Placement::out_of_place && alignments_ == 1 &&
                                output_bytes_ <= most_scratch_bytes;
        if (!may_stream) return;
        traits_.variants = 2;
        streamed_ = std::clamp<std::int64_t>(scratch_bytes / output_bytes_, 1, block);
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
                const bool whole_block = end - at >= traits_.grain;
                (whole_block ? blocks_ : singles_)[at & (alignments_ - 1)]->execute(input(at), output(at));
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

    std::byte* input(std::int64_t transform) const { return job_.buffers.input.data() + transform * input_bytes_; }
    std::byte* output(std::int64_t transform) const { return job_.buffers.output.data() + transform * output_bytes_; }

    /// Transforms into a scratch array that stays in the core's cache. Returns the first transform that is left over.
    std::int64_t stream(Range range) const {
        struct alignas(64) Line {
            std::array<std::byte, 64> bytes;
        };
        thread_local std::vector<Line> lines;
        const std::size_t bytes = streamed_ * output_bytes_;
        lines.resize(bytes / sizeof(Line) + 1);
        const auto scratch = std::as_writable_bytes(std::span(lines)).first(bytes);
        std::int64_t at = range.first;
        for (; at + streamed_ <= range.first + range.count; at += streamed_) {
            stream_plan_->execute(input(at), scratch.data());
            stream_out(scratch, output(at), input(at + streamed_));
        }
        return at;
    }

    std::shared_ptr<const FftwPlan> plan(std::int64_t first, std::int64_t transforms, int threads) {
        Problem part = job_.problem;
        part.batch = transforms;
        auto made = FftwPlan::get({part, threads, job_.setup.word(setting::planner)}, input(first), output(first),
                                  &job_.planning);
        traits_.plan_seconds += made->plan_seconds();
        if (made->stored().rigour != job_.setup.word(setting::planner)) traits_.lesser_rigour = made->stored().rigour;

        return made;
    }

    Job job_;
    Traits traits_;
    std::int64_t input_bytes_;
    std::int64_t output_bytes_;
    /// Transforms are alike in FFTW's alignment only if they are a multiple of this apart: 1, 2 or 4.
    std::int64_t alignments_;
    bool streams_ = false;
    /// How many transforms are streamed at a time.
    std::int64_t streamed_ = 1;
    std::shared_ptr<const FftwPlan> stream_plan_;
    // For each of those alignments.
    std::array<std::shared_ptr<const FftwPlan>, 4> blocks_;
    std::array<std::shared_ptr<const FftwPlan>, 4> singles_;
};

}  // namespace

std::unique_ptr<Executor> make_fftw_executor(const Job& job) {
    return std::make_unique<CpuFft>(job);
}

}  // namespace isoscope
