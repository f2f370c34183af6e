// `fft` through cuFFT. The batch goes through in pieces on several streams, so that one piece uploads while another
// computes and a third downloads.
#include <algorithm>

#include <cufft.h>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/stopwatch.hpp"
#include "gpu/cuda/executors.hpp"

namespace isoscope::cuda {
namespace {

void check_cufft(cufftResult result, const char* doing) {
    if (result == CUFFT_ALLOC_FAILED) throw Unrunnable(fmt::format("cuFFT ran out of GPU memory while {}", doing));
    if (result == CUFFT_INVALID_SIZE || result == CUFFT_NOT_SUPPORTED)
        throw Unrunnable("cuFFT does not support this size");
    if (result != CUFFT_SUCCESS)
        throw RunError(fmt::format("cuFFT gave error {} while {}", static_cast<int>(result), doing));
}

/// Some transforms on the GPU, with a plan of their own: streams that shared a plan would race on its work area.
class Resident {
public:
    Resident(const Problem& problem, std::int64_t transforms) : precision_(problem.precision) {
        const std::size_t bytes = problem.n * transforms * problem.complex_bytes();
        input = allocate(bytes);
        output = problem.placement == Placement::in_place ? input : allocate(bytes);

        const Stopwatch watch;
        cufftHandle handle = 0;
        check_cufft(cufftCreate(&handle), "creating a plan");
        plan_.reset(new cufftHandle(handle), [](const cufftHandle* plan) {
            cufftDestroy(*plan);
            delete plan;
        });
        long long n = problem.n;
        std::size_t work_bytes = 0;
        check_cufft(cufftMakePlanMany64(handle, 1, &n, nullptr, 1, n, nullptr, 1, n,
                                        precision_ == Precision::f32 ? CUFFT_C2C : CUFFT_Z2Z, transforms, &work_bytes),
                    "planning");
        plan_seconds = watch.seconds();
    }

    void transform(const Stream& stream) const {
        check_cufft(cufftSetStream(*plan_, stream.get()), "choosing a stream");
        check_cufft(precision_ == Precision::f32
                        ? cufftExecC2C(*plan_, reinterpret_cast<cufftComplex*>(input.get()),
                                       reinterpret_cast<cufftComplex*>(output.get()), CUFFT_FORWARD)
                        : cufftExecZ2Z(*plan_, reinterpret_cast<cufftDoubleComplex*>(input.get()),
                                       reinterpret_cast<cufftDoubleComplex*>(output.get()), CUFFT_FORWARD),
                    "transforming");
    }

    DeviceMemory input;
    DeviceMemory output;
    double plan_seconds = 0;

private:
    Precision precision_;
    std::shared_ptr<cufftHandle> plan_;
};

class CudaFft : public Executor {
public:
    CudaFft(const Job& job, const Context& context)
        : job_(job, context), transform_bytes_(job.problem.n * static_cast<std::int64_t>(job.problem.complex_bytes())) {
        // A piece must be long enough to hide its launch, and short enough that filling the pipeline costs little.
        const std::int64_t piece_bytes =
            std::clamp<std::int64_t>(std::ssize(job.buffers.input) / 16, 512 << 10, 16 << 20);
        piece_ = std::clamp<std::int64_t>(piece_bytes / transform_bytes_, 1, job.problem.batch);
        const std::int64_t pieces = (job.problem.batch + piece_ - 1) / piece_;
        for (std::int64_t i = 0; i < std::min<std::int64_t>(pieces, 4); ++i)
            slots_.push_back({Resident(job.problem, piece_), make_stream()});
    }

    Traits traits() const override {
        Traits traits;
        for (const Slot& slot : slots_) traits.plan_seconds += slot.data.plan_seconds;
        return traits;
    }

    void work(WorkFeed& feed) override {
        job_.context.enter();
        std::size_t turn = 0;
        for (Range range = feed.take(piece_); range.count > 0; range = feed.take(piece_)) {
            const Slot& slot = slots_[turn++ % slots_.size()];
            const std::size_t offset = range.first * transform_bytes_;
            const std::size_t bytes = range.count * transform_bytes_;
            upload(slot.data.input.get(), job_.buffers.input.subspan(offset, bytes), slot.stream);
            // A short last piece goes through the full plan; only its own results are fetched.
            slot.data.transform(slot.stream);
            download(job_.buffers.output.subspan(offset, bytes), slot.data.output.get(), slot.stream);
        }
        for (const Slot& slot : slots_) finish(slot.stream);
    }

    std::unique_ptr<StagedRun> staged() override {
        job_.context.enter();
        const Resident whole =
            piece_ == job_.problem.batch ? slots_.front().data : Resident(job_.problem, job_.problem.batch);
        return std::make_unique<WholeRun>(job_.buffers, whole.input, whole.output,
                                          [whole](const Stream& stream) { whole.transform(stream); });
    }

private:
    struct Slot {
        Resident data;
        Stream stream;
    };

    GpuJob job_;
    std::int64_t transform_bytes_;
    std::int64_t piece_ = 1;
    std::vector<Slot> slots_;
};

}  // namespace

std::unique_ptr<Executor> prepare_fft(const Job& job, const Context& context) {
    return std::make_unique<CudaFft>(job, context);
}

}  // namespace isoscope::cuda
