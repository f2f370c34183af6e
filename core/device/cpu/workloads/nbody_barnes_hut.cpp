// `nbody-barnes-hut` on one thread, as the baseline for the devices.
#include "core/base/error.hpp"
#include "core/device/device.hpp"
#include "core/device/octree.hpp"
#include "core/workload/arrays.hpp"
#include "core/workload/nbody.hpp"

namespace isoscope {
namespace {

template <class Real>
class CpuBarnesHut : public Executor {
public:
    explicit CpuBarnesHut(const Job& job)
        : job_(job), nodes_(2 * job.problem.n), order_(job.problem.n), tree_{nodes_, order_} {}

    Traits traits() const override { return {.phases = {{"tree"}, {"forces"}}}; }

    void work(WorkFeed& feed) override {
        if (feed.take().count == 0) return;
        Buffers buffers = job_.buffers;
        const auto bodies = next_array<typename Octree<Real>::Body>(buffers.input, job_.problem.n);
        const auto pulls = next_array<std::array<Real, 3>>(buffers.output, job_.problem.n);
        if (feed.phase() == 0) {
            node_count_ = tree_.build(bodies);
            return;
        }
        for (const std::uint32_t body : order_) {
            if (feed.is_halted()) return;
            pulls[body] = pull_on(bodies[body], node_count_);
        }
    }

private:
    std::array<Real, 3> pull_on(const typename Octree<Real>::Body& own, std::uint32_t count) const {
        std::array<Real, 3> sum{};
        for (std::uint32_t at = 0; at < count;) {
            const auto& [other, reach_squared, next] = nodes_[at++];
            const std::array d{other[0] - own[0], other[1] - own[1], other[2] - own[2]};
            const Real square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
            if (square <= reach_squared) continue;
            const Real softened = square + static_cast<Real>(nbody::softening_squared);
            const Real pull = other[3] / (softened * std::sqrt(softened));
            sum = {sum[0] + pull * d[0], sum[1] + pull * d[1], sum[2] + pull * d[2]};
            at = next;
        }
        return sum;
    }

    Job job_;
    std::vector<typename Octree<Real>::Node> nodes_;
    std::vector<std::uint32_t> order_;
    Octree<Real> tree_;
    std::uint32_t node_count_ = 0;
};

}  // namespace

std::unique_ptr<Executor> prepare_nbody_barnes_hut(const Job& job) {
    if (job.setup.threads() != 1) throw Unrunnable("on the CPU it is the serial baseline: give it one thread");
    return in_precision(job.problem, [&]<class Real>(Real) -> std::unique_ptr<Executor> {
        return std::make_unique<CpuBarnesHut<Real>>(job);
    });
}

}  // namespace isoscope
