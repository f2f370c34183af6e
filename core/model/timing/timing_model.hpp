// The model of a series of timings: a law of overhead plus a discrepancy. It follows the measurements where there are
// any, and returns to the law, with a widening interval, away from them. The work needs no formula.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/model/time_model.hpp"
#include "core/model/timing/timing.hpp"

namespace isoscope {

/// The model is fitted when it is first asked, since a table of speedups does not need it. Any thread may use it.
class TimingModel : public TimeModel {
public:
    /// One timing for each size and p, and at least one in all.
    explicit TimingModel(std::vector<Timing> timings);
    ~TimingModel() override;

    std::vector<std::string> parameters() const override { return {"n", "p"}; }
    /// The law that most draws have.
    Formula formula() const override;
    Estimate predict(std::span<const double> values) const override;
    /// The causes from `cause::serial` on, if they are known. Otherwise the overhead by kind, and the discrepancy.
    std::vector<TimePart> parts(std::span<const double> values) const override;
    std::vector<std::string> orders_of_growth(double efficiency) const override;

    bool has_causes() const;

    /// By p, and then by size.
    const std::vector<Timing>& timings() const { return timings_; }
    /// Whether the size was timed, or lies between timed ones, on at least that many processors and on at most as many.
    bool is_within_data(double size, double p) const;
    /// The size with about 2^doublings times the work of another.
    double size_after_doublings(double size, double doublings) const {
        return size * std::exp2(doublings / work_slope_);
    }
    /// The sizes among which a required one is sought: the timed ones, and `reach_in_doublings` to each side.
    std::vector<double> judged_sizes() const;
    /// The timings that lie so far from the rest that they count less.
    std::vector<Timing> wild_timings() const;

private:
    struct Fitted;
    const Fitted& fitted() const;
    std::vector<TimePart> cause_parts(double size, double p, double seconds) const;

    std::vector<Timing> timings_;
    /// The least and the most size of each count of processors.
    std::map<double, std::pair<double, double>> ranges_;
    double work_slope_;
    mutable std::once_flag is_fitted_;
    mutable std::unique_ptr<const Fitted> fitted_;
};

}  // namespace isoscope
