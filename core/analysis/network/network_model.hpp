// A user's MPI program on a network with a core for each rank. For the busiest rank:
//
//     T(n, p) = computation + t_s·(messages and steps of collectives, times their hops) + t_w·bytes
//
// The counts come from the probe. The computation is the model of timings, over real runs less their communication, and
// over the working times of folded ones.
#pragma once

#include "core/analysis/network/counted_series.hpp"
#include "core/analysis/network/link.hpp"
#include "core/analysis/scaling/scalability.hpp"
#include "core/model/fit/count_law.hpp"
#include "core/model/timing/timing_model.hpp"

namespace isoscope {

/// All that does not depend on the link's speed. The series must outlive it.
class CostFormula {
public:
    /// `work` is a formula in n, for the orders of growth. If it is empty, the baseline's times stand for the work.
    CostFormula(const CountedSeries& series, Wiring wiring, const std::string& work = {});

    /// The seconds of computation, the latencies and the bytes.
    std::array<Estimate, 3> at(double size, double p) const;
    Formula formula() const;
    /// The order in which work must grow with p to keep up with the latencies, and with the bytes. Each is empty if
    /// there are none.
    std::array<std::string, 2> orders() const;
    /// The faster of those, which is a lower bound, since the computation has losses too.
    std::string order() const;

    const CountedSeries& series() const { return series_; }
    Wiring wiring() const { return wiring_; }
    const TimingModel& computation() const { return computation_; }
    bool has_folded_points() const { return most_real_p_ < computation_.timings().back().p; }

private:
    /// No value stands for a loss that no size outgrows.
    std::optional<std::pair<GrowthOrder, bool>> growth_for(std::size_t first_law, GrowthOrder work) const;

    bool follows_laws(std::size_t first_law) const;

    const CountedSeries& series_;
    Wiring wiring_;
    TimingModel computation_;
    double most_real_p_ = 0;
    CountLaw work_;
    /// The orders in n that the work may have. An order of growth is stated only if all give the same.
    std::vector<GrowthOrder> work_orders_;
    /// The latencies of messages and of collectives, and then their bytes.
    std::vector<CountLaw> laws_;
};

/// On the counts that ran and these further ones.
std::shared_ptr<const Scalability> network_scalability(std::shared_ptr<const CostFormula> formula, const Link& link,
                                                       const std::vector<double>& counts);

/// What a faster or a slower network would do at one point.
struct NetworkMargin {
    double efficiency = NAN;
    double ideal_efficiency = NAN;
    /// With the other as it is. NaN if the target is missed even so, and infinite or 0 if nothing is sent.
    double most_latency_seconds = NAN;
    double least_bytes_a_second = NAN;
    /// The upper end of the ideal efficiency's interval.
    double highest_ideal_efficiency = NAN;
};
NetworkMargin network_margin(const CostFormula& formula, const Link& link, double size, double p, double target);

}  // namespace isoscope
