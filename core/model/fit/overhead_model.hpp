// The isoefficiency function of timings: p·T(n, p) = W(n) + T_o(n, p) is fitted to all of them, and solved for n.
#pragma once

#include <functional>

#include "core/model/fit/overhead_search.hpp"
#include "core/model/time_model.hpp"

namespace isoscope {

class OverheadModel {
public:
    /// The runs are ordered by p and then by size. Efficiency is taken against `baseline_p`.
    OverheadModel(std::span<const TimedRun> runs, double baseline_p);

    /// Why the model must not be used: too few runs, or runs that it does not follow. Empty if it may.
    const std::string& misfit() const { return misfit_; }

    /// The smallest size that holds an efficiency. An interval with no upper end has an infinite `high`.
    Estimate required_size(double efficiency, double p) const;
    /// A run's time, flagged as extrapolated, with a 95% interval.
    Estimate seconds(double size, double p) const;
    /// Each term's share of p·T, beyond its share on the baseline.
    std::vector<TimePart> overhead_terms(double size, double p) const;
    /// For a run of a size on a count of processors: by how much it would lessen the variance of that required size's
    /// logarithm.
    std::function<double(double size, double count)> information(double efficiency, double p) const;
    /// The efficiency that p processors approach as the size grows.
    double ceiling(double p) const;

    /// "W = …, T_o = …", in the unit of the times.
    std::string formula() const;
    /// The order in which work must grow with p, such as "W = Θ(p·log p)".
    std::string growth() const;
    /// The term of the overhead that decides the order; empty if there is no overhead.
    std::string cause() const;
    /// A sentence on the other orders that the data allows; empty if it leaves little doubt.
    std::string doubt() const;
    /// The order, its cause and any doubt, for a finding.
    std::string growth_sentence() const;

private:
    /// 0 if every size holds the efficiency, and infinite if none does.
    double solve(const CostLaw& law, double efficiency, double p, double tolerance = 1e-4) const;

    OverheadSearch fit_;
    std::string misfit_;
    double baseline_p_;
    /// How many counts of processors were timed.
    std::size_t counts_ = 0;
    double least_size_ = INFINITY, most_size_ = 0, most_p_ = 0;
    /// The typical logarithm of a run's error.
    double scatter_ = 0;
};

}  // namespace isoscope
