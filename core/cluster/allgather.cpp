// The direct transform. In each of log p stages a rank swaps all that it has gathered with a neighbour in the cube.
// Then it sums its own block of bins.
#include "core/base/stopwatch.hpp"
#include "core/cluster/rank_transform.hpp"
#include "core/device/cpu/dft_kernel.hpp"

namespace isoscope {
namespace {

constexpr auto allgather_algorithm = RankAlgorithm::allgather;

template <class Real>
class Allgather : public RankTransform<Real> {
    using RankTransform<Real>::ranks_;
    using RankTransform<Real>::share_;

public:
    explicit Allgather(const RankTask& task)
        : RankTransform<Real>(task.ranks, task.share()), gathered_(task.problem.n), bins_(task.problem.n) {
        const Stopwatch watch;
        roots_ = roots_of_unity(task.problem.n);
        this->plan_seconds = watch.seconds();
    }

    void run() override {
        const int rank = ranks_.rank();
        std::ranges::copy(this->input(), gathered_.part(rank, share_).begin());
        for (int stage = 0; stage < stage_count(allgather_algorithm, ranks_.count()); ++stage) {
            const int partner = partner_in(allgather_algorithm, ranks_.count(), stage, rank);
            this->start_swap(0, partner, gathered_.part(rank >> stage, share_ << stage),
                             gathered_.part(partner >> stage, share_ << stage));
            ranks_.finish_swaps(0);
        }
        direct_dft(instructions_, roots_, gathered_.all().data(), bins_.all().data(), {rank * share_, share_});
        std::ranges::copy(bins_.part(rank, share_), this->output().begin());
        Ranks::charge(8 * static_cast<double>(share_) * static_cast<double>(roots_.size()));
    }

    std::int64_t bin_at(int rank, std::int64_t position) const override { return rank * share_ + position; }

private:
    PointBuffer<Real> gathered_;
    /// Only this rank's block is ever touched.
    PointBuffer<Real> bins_;
    std::vector<std::complex<double>> roots_;
    Instructions instructions_ = supported_instructions().back();
};

}  // namespace

template <class Real>
Transform<Real> make_allgather(const RankTask& task) {
    return std::make_unique<Allgather<Real>>(task);
}

template Transform<float> make_allgather(const RankTask&);
template Transform<double> make_allgather(const RankTask&);

}  // namespace isoscope
