// The workloads `exchange` and `exchange-overlapped`, from which the model learns what a message costs.
#include "core/cluster/checked_run.hpp"
#include "core/cluster/rank_input.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

/// It goes round the cube's dimensions. Like the transforms, a rank sends what it has just written.
template <class Real>
class PairwiseExchange {
public:
    explicit PairwiseExchange(const RankTask& task) : ranks_(task.ranks), n_(task.problem.n), buffers_(2 * n_) {}

    void fill() {
        turn_ = 0;
        for (std::int64_t i = 0; i < n_; ++i) buffers_.all()[i] = input_point<Real>(ranks_.rank() * n_ + i);
    }

    /// The rank is busy for `work_seconds` between the swap's start and its finish.
    void run(double work_seconds) {
        ranks_.start_swap(0, partner(turn_), std::as_bytes(buffers_.part(turn_ % 2, n_)),
                          std::as_writable_bytes(buffers_.part(1 - turn_ % 2, n_)));
        if (work_seconds > 0) {
            for (const Stopwatch watch; watch.seconds() < work_seconds;) {
            }
        }
        ranks_.finish_swaps(0);
        ++turn_;
    }

    /// Of the slowest rank.
    double plain_seconds() {
        std::vector<double> times;
        for (int sample = 0; sample < 9; ++sample) {
            const Stopwatch watch;
            run(0);
            times.push_back(watch.seconds());
        }
        return Ranks::greatest(median(times));
    }

    /// After the first run.
    double error() const {
        bool is_right = true;
        for (std::int64_t i = 0; i < n_; ++i)
            is_right &= buffers_.all()[n_ + i] == input_point<Real>(partner(0) * n_ + i);
        return Ranks::greatest(is_right ? 0 : 1);
    }

private:
    int partner(std::int64_t turn) const {
        constexpr auto algorithm = RankAlgorithm::exchange;
        return partner_in(algorithm, ranks_.count(), static_cast<int>(turn % stage_count(algorithm, ranks_.count())),
                          ranks_.rank());
    }

    Ranks& ranks_;
    std::int64_t n_;
    PointBuffer<Real> buffers_;
    std::int64_t turn_ = 0;
};

}  // namespace

CheckedRun pairwise_exchange(const RankTask& task, bool overlaps) {
    return in_precision(task.problem, [&]<class Real>(Real) {
        const auto exchange = std::make_shared<PairwiseExchange<Real>>(task);
        // Long enough for a message that needs no help from the ranks to arrive.
        const double work_seconds = overlaps ? 1.5 * exchange->plain_seconds() : 0;
        exchange->fill();
        return CheckedRun{[=] { exchange->run(work_seconds); }, [=] { return exchange->error(); }};
    });
}

}  // namespace isoscope
