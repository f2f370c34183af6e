// One rank's part in a distributed transform. It starts with n/p points of the input, which it keeps, and ends with n/p
// bins.
#pragma once

#include "core/cluster/points.hpp"
#include "core/device/cpu/fftw_plan.hpp"
#include "core/workload/distributed.hpp"

namespace isoscope {

struct RankTask {
    Ranks& ranks;
    Problem problem;
    std::string rigour;
    RankGrid grid = {};

    std::int64_t share() const { return problem.n / ranks.count(); }
};

template <class Real>
class RankTransform {
public:
    virtual ~RankTransform() = default;
    virtual void run() = 0;

    /// Which point of the whole input this rank holds at a position. Unless an algorithm says otherwise, each rank has
    /// a block.
    virtual std::int64_t point_at(std::int64_t position) const { return ranks_.rank() * share_ + position; }
    /// Which bin a rank ends with at a position.
    virtual std::int64_t bin_at(int rank, std::int64_t position) const = 0;

    Points<Real> input() const { return input_.all().first(share_); }
    Points<Real> output() const { return output_.all().first(share_); }

    double plan_seconds = 0;

protected:
    /// `room` is the points that its buffers need, if that is more than its share.
    RankTransform(Ranks& ranks, std::int64_t share, std::int64_t room = 0)
        : ranks_(ranks), share_(share), input_(std::max(share, room)), output_(std::max(share, room)) {}

    void start_swap(int channel, int partner, Points<Real> sent, Points<Real> received) {
        ranks_.start_swap(channel, partner, std::as_bytes(sent), std::as_writable_bytes(received));
    }

    void count_plans(const std::vector<const FftwPlan*>& plans) {
        for (const FftwPlan* plan : plans) plan_seconds += plan->plan_seconds();
    }

    Ranks& ranks_;
    std::int64_t share_;
    PointBuffer<Real> input_;
    PointBuffer<Real> output_;
};

template <class Real>
using Transform = std::unique_ptr<RankTransform<Real>>;

/// A simulation sends whole messages, one after another, as the textbook's formulas count them.
inline std::int64_t piece_of(std::int64_t whole, RankAlgorithm algorithm, const RankTask& task) {
    return Ranks::are_simulated()
               ? whole
               : divisor_from(whole, piece_points(algorithm, task.problem.precision, task.ranks.count()));
}

// These three send nothing while they plan.
template <class Real>
Transform<Real> make_binary_exchange(const RankTask& task);
template <class Real>
Transform<Real> make_transpose(const RankTask& task);
template <class Real>
Transform<Real> make_allgather(const RankTask& task);
/// All ranks plan together. Only real ranks have it.
template <class Real>
Transform<Real> make_fftw_mpi(const RankTask& task);

}  // namespace isoscope
