// `monte-carlo` on CPU threads, which share out the blocks of paths.
#include "core/device/cpu/path_kernel.hpp"
#include "core/device/device.hpp"

namespace isoscope {
namespace {

template <class Real>
class CpuMonteCarlo : public Executor {
public:
    explicit CpuMonteCarlo(Job job) : job_(std::move(job)) {}

    Traits traits() const override { return {.lanes = job_.setup.threads()}; }

    void work(WorkFeed& feed) override {
        auto* sums = reinterpret_cast<option::BlockSums<Real>*>(job_.buffers.output.data());
        for (Range one = feed.take(); one.count > 0; one = feed.take()) {
            const std::int64_t left = job_.problem.n - one.first * option::block_paths;
            simulate_block(one.first, static_cast<int>(std::min<std::int64_t>(left, option::block_paths)),
                           sums[one.first]);
        }
    }

private:
    Job job_;
};

}  // namespace

std::unique_ptr<Executor> prepare_monte_carlo(const Job& job) {
    if (job.problem.precision == Precision::f32) return std::make_unique<CpuMonteCarlo<float>>(job);
    return std::make_unique<CpuMonteCarlo<double>>(job);
}

}  // namespace isoscope
