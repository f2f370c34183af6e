// `fft` through FFTW. Our threads share out a batch; FFTW's own take a single transform, or a few large ones.
#include <algorithm>
#include <array>

#include "core/device/cpu/cpu_device.hpp"
#include "core/device/cpu/fftw_plan.hpp"

namespace isoscope {
namespace {

class CpuFft : public Executor {
public:
    explicit CpuFft(const Job& job)
        : job_(job), transform_bytes_(job.problem.n * static_cast<std::int64_t>(job.problem.complex_bytes())) {
        const std::int64_t batch = job.problem.batch;
        const int threads = job.setup.threads;
        traits_.spawns_threads = batch < threads && !job.shared && (batch == 1 || job.problem.n >= large_points);
        if (traits_.spawns_threads) {
            traits_.grain = piece_ = batch;
            blocks_[0] = plan(0, batch, threads);
            return;
        }
        traits_.lanes = threads;
        // Short transforms run in blocks, which spreads the cost of a call and lets FFTW vectorise across them.
        const std::int64_t block =
            std::clamp<std::int64_t>(block_points / job.problem.n, 1, std::max<std::int64_t>(1, batch / threads));
        traits_.grain = block;
        piece_ = block * std::max<std::int64_t>(1, piece_bytes / (block * transform_bytes_));
        for (std::int64_t first = 0; first < std::min(batch, 1 + transform_bytes_ % alignment_bytes / 8); ++first) {
            singles_.at(first) = plan(first, 1, 1);
            if (first + block <= batch) blocks_.at(first) = block == 1 ? singles_.at(first) : plan(first, block, 1);
        }
    }

    Traits traits() const override { return traits_; }

    void work(WorkFeed& feed) override {
        for (Range range = feed.take(piece_); range.count > 0; range = feed.take(piece_)) {
            for (std::int64_t at = range.first, end = at + range.count; at < end;) {
                const std::int64_t offset = at * transform_bytes_;
                const bool whole_block = end - at >= traits_.grain;
                (whole_block ? blocks_ : singles_)[offset % alignment_bytes / 8]->execute(&job_.buffers.input[offset],
                                                                                          &job_.buffers.output[offset]);
                at += whole_block ? traits_.grain : 1;
            }
        }
    }

private:
    static constexpr std::int64_t large_points = 1 << 16;
    static constexpr std::int64_t block_points = 16384;
    static constexpr std::int64_t piece_bytes = 128 << 10;
    static constexpr std::int64_t alignment_bytes = 16;

    std::shared_ptr<const FftwPlan> plan(std::int64_t first, std::int64_t transforms, int threads) {
        const std::int64_t offset = first * transform_bytes_;
        auto made = FftwPlan::get({job_.problem.n, transforms, threads, job_.problem.precision, job_.setup.planner},
                                  &job_.buffers.input[offset], &job_.buffers.output[offset]);
        traits_.plan_seconds += made->plan_seconds();
        if (made->hit_time_limit()) traits_.note = "the planner reached its time limit";
        return made;
    }

    Job job_;
    Traits traits_;
    std::int64_t transform_bytes_;
    std::int64_t piece_ = 1;
    // With an odd n in f32 every second transform is off FFTW's alignment, and needs plans of its own.
    std::array<std::shared_ptr<const FftwPlan>, 2> blocks_;
    std::array<std::shared_ptr<const FftwPlan>, 2> singles_;
};

}  // namespace

std::unique_ptr<Executor> prepare_cpu_fft(const Job& job) {
    return std::make_unique<CpuFft>(job);
}

}  // namespace isoscope
