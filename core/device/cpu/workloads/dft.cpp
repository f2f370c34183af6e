// `dft` on CPU threads, which share out the output bins.
#include "core/base/stopwatch.hpp"
#include "core/device/cpu/dft_kernel.hpp"
#include "core/device/device.hpp"
#include "core/workload/fourier.hpp"

namespace isoscope {
namespace {

template <class Real>
class CpuDft : public Executor {
public:
    explicit CpuDft(const Job& job) : job_(job) {
        const Stopwatch watch;
        roots_ = roots_of_unity(job.problem.n);
        plan_seconds_ = watch.seconds();
    }

    Traits traits() const override {
        // Beside a much faster device, one long piece would hold up the whole run.
        const bool is_tight = job_.shared && job_.problem.n >= 1 << 11;
        return {.lanes = job_.setup.threads(),
                .grain = dft_grain,
                .piece = (is_tight ? 1 : 4) * dft_grain,
                .plan_seconds = plan_seconds_};
    }

    void work(WorkFeed& feed) override {
        const auto* input = reinterpret_cast<const std::complex<Real>*>(job_.buffers.input.data());
        auto* output = reinterpret_cast<std::complex<Real>*>(job_.buffers.output.data());
        for (Range units = feed.take(); units.count > 0; units = feed.take()) {
            for_each_transform(units, job_.problem.n, [&](std::int64_t offset, Range bins) {
                direct_dft(instructions_, roots_, input + offset, output + offset, bins);
            });
        }
    }

private:
    Job job_;
    Instructions instructions_ = supported_instructions().back();
    std::vector<std::complex<double>> roots_;
    double plan_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Executor> prepare_dft(const Job& job) {
    if (job.problem.precision == Precision::f32) return std::make_unique<CpuDft<float>>(job);
    return std::make_unique<CpuDft<double>>(job);
}

}  // namespace isoscope
