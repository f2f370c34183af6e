// `fft` through cuFFT. The batch goes through in pieces, so that one uploads while another computes and a third
// downloads.
#include <algorithm>

#include "core/base/error.hpp"
#include "gpu/cuda/cuda_queues.hpp"
#include "gpu/cuda/cufft_plan.hpp"
#include "gpu/cuda/executors.hpp"

namespace isoscope::cuda {
namespace {

/// Room on the GPU for a problem's batch.
struct Resident {
    explicit Resident(const Problem& problem)
        : input(allocate(problem.batch * problem.input_bytes())),
          output(problem.placement == Placement::in_place ? input : allocate(problem.batch * problem.output_bytes())) {}

    DeviceMemory input;
    DeviceMemory output;
};

/// For one transform's input and output, and for cuFFT's work area, which may be as large as either.
double resident_bytes(const Problem& problem) {
    return static_cast<double>(2 * problem.input_bytes() +
                               (problem.placement == Placement::in_place ? 0 : problem.output_bytes()));
}

/// A piece must be long enough to hide its launch, and short enough that filling the pipeline costs little.
Problem piece_of(const Job& job, double room_bytes) {
    const auto bytes = std::clamp<std::int64_t>(std::ssize(job.buffers.input) / 16, 512 << 10, 8 << 20);
    Problem piece = job.problem;
    const auto fitting = static_cast<std::int64_t>(room_bytes / 3 / resident_bytes(piece));
    piece.batch = std::clamp<std::int64_t>(std::min(bytes / piece.input_bytes(), fitting), 1, piece.batch);
    return piece;
}

class CudaFft : public Executor {
public:
    CudaFft(const Job& job, const Context& context, double room_bytes)
        : job_(job, context), room_bytes_(room_bytes), piece_(piece_of(job, room_bytes)), plan_(piece_) {
        const std::int64_t pieces = (job.problem.batch + piece_.batch - 1) / piece_.batch;
        const auto fitting = static_cast<std::int64_t>(room_bytes / resident_bytes(piece_)) / piece_.batch;
        for (std::int64_t i = 0; i < std::min({pieces, fitting, std::int64_t{3}}); ++i)
            slots_.push_back({Resident(piece_)});
    }

    Traits traits() const override {
        return {.piece = piece_.batch, .pieces_in_hand = std::ssize(slots_), .plan_seconds = plan_.plan_seconds};
    }

    void work(WorkFeed& feed) override {
        job_.context.enter();

        // Each direction has a stream of its own, which keeps both copy engines busy. A lone piece is quicker on one.
        const bool overlaps = slots_.size() > 1;
        const Stream& up = overlaps ? uploads_ : downloads_;
        const Stream& compute = overlaps ? kernels_ : downloads_;
        for (std::size_t turn = 0;; ++turn) {
            const Slot& slot = slots_[turn % slots_.size()];
            // Work is taken only when there is room for it, so the rest can still be stolen.
            if (turn >= slots_.size()) overlaps ? finish(slot.downloaded) : finish(downloads_);
            const Range range = feed.take();
            if (range.count == 0) break;
            upload(slot.data.input.get(),
                   job_.buffers.input.subspan(range.first * input_bytes_, range.count * input_bytes_), up);
            if (overlaps) hand_over(up, slot.uploaded, compute);
            // A short piece goes through the full plan; only its own results are fetched.
            plan_.transform(slot.data.input.get(), slot.data.output.get(), compute);
            if (overlaps) hand_over(compute, slot.transformed, downloads_);
            download(job_.buffers.output.subspan(range.first * output_bytes_, range.count * output_bytes_),
                     slot.data.output.get(), downloads_);
            if (overlaps) record(slot.downloaded, downloads_);
        }
        finish(downloads_);
    }

    std::unique_ptr<StagedRun> staged() override {
        job_.context.enter();
        const bool is_whole = piece_ == job_.problem;
        const std::int64_t held = job_.problem.batch + piece_.batch * std::ssize(slots_);
        if (!is_whole && static_cast<double>(held) * resident_bytes(piece_) > room_bytes_)
            throw Unrunnable("the whole batch does not fit in the GPU's memory");
        const Resident whole = is_whole ? slots_.front().data : Resident(job_.problem);
        const CufftPlan plan = is_whole ? plan_ : CufftPlan(job_.problem);
        return std::make_unique<WholeRun>(job_.buffers, whole.input, whole.output, [=](const Stream& stream) {
            plan.transform(whole.input.get(), whole.output.get(), stream);
        });
    }

private:
    struct Slot {
        Resident data;
        Event uploaded = make_event(cudaEventDisableTiming);
        Event transformed = make_event(cudaEventDisableTiming);
        Event downloaded = make_event(cudaEventDisableTiming);
    };

    GpuJob job_;
    std::int64_t input_bytes_ = job_.problem.input_bytes();
    std::int64_t output_bytes_ = job_.problem.output_bytes();
    double room_bytes_;
    Problem piece_;
    CufftPlan plan_;
    std::vector<Slot> slots_;
    Stream uploads_ = make_stream();
    Stream kernels_ = make_stream();
    Stream downloads_ = make_stream();
};

}  // namespace

std::unique_ptr<Executor> prepare_fft(const Job& job, const Context& context) {
    context.enter();
    const double room_bytes = gpu_room_bytes(job, free_bytes());
    if (shares_one_transform(job) || resident_bytes(job.problem) > room_bytes)
        return make_gpu_passes(job, make_queues(job, context), room_bytes);
    return std::make_unique<CudaFft>(job, context, room_bytes);
}

}  // namespace isoscope::cuda
