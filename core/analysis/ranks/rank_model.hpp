// A distributed transform's time on p ranks, from calibration runs alone: no run of the transform goes into it. With W
// the textbook's count of updates and m = n/p,
//
//     T = L + Σ o + max(F/turns, F − L),    L = t_c(m, p)·W/p,    F = Σ (τ − o)
//
// t_c comes from the algorithm's local stages with all ranks busy. τ is the time of a message when all pairs exchange
// at once, from the caches or from memory as the transform sends it, and o the part of it that work cannot hide. The
// rest, F, shows only in the first turn, unless it outlasts the work. All follow straight lines, on logarithmic axes,
// between the sizes that were timed. The `textbook` costs are three constants, in the formulas of
// core/model/formula/mpp.hpp; a simulated machine has those by construction.
#pragma once

#include "core/analysis/scaling/series.hpp"
#include "core/model/formula/mpp.hpp"
#include "core/workload/distributed.hpp"

namespace isoscope {

enum class RankCosts { calibrated, textbook };

RankCosts parse_rank_costs(std::string_view text);

struct RankPrediction {
    Estimate seconds;
    double communication_seconds = NAN;
};

class RankModel : public TimeModel {
public:
    /// Values by size, for each count of ranks.
    using Curves = std::map<int, std::map<double, Estimate>>;

    /// The series is of a distributed transform, and need have no points. An FFT's model is for sizes of the same kind
    /// as the series' n.
    RankModel(const Snapshot& snapshot, const Series& series, RankCosts costs);

    std::vector<std::string> parameters() const override { return {"n", "p"}; }
    Formula formula() const override;
    /// The draws err independently at each count of ranks, by as much as the model does at the series' runs.
    Estimate predict(std::span<const double> values) const override;
    std::vector<TimePart> parts(std::span<const double> values) const override;
    RankPrediction at(double n, double p) const;
    /// For slabs and pencils, with the sides rounded.
    GridPlan plan_at(double n, double p) const;

    /// Why there is no model, and what to do about it; empty if there is one.
    const std::string& objection() const { return objection_; }
    /// A sentence for a caption.
    std::string source() const;
    /// Empty if there is no model.
    const std::optional<MppModel>& textbook() const { return textbook_; }
    /// t_c by the points that a rank holds, and τ by the points of a message.
    const Curves& update_seconds() const { return update_seconds_; }
    const Curves& message_seconds() const { return message_seconds_; }

private:
    void read_calibration(const Snapshot& snapshot, const Series& series);
    MppCosts constants() const;
    double updates(double n) const;

    std::string objection_at(double n, double p) const;
    MppRun textbook_run(double n, double p) const;
    /// The time of the messages that the local work does not hide.
    Estimate exposed_seconds(double n, double p, double local_seconds) const;

    Problem problem_;
    Distribution distribution_;
    std::string grid_;
    std::optional<MessageCosts> network_;
    RankCosts costs_;
    bool is_simulated_ = false;
    bool has_other_sizes_ = false;
    Curves update_seconds_;
    Curves message_seconds_;
    Curves unhidden_seconds_;
    Curves cold_message_seconds_;
    std::optional<MppModel> textbook_;
    std::string objection_;
    /// The factor from a predicted time to either end of its interval.
    double spread_ = NAN;
};

/// Predicted over real time, less 1, for each of a series' points; NaN where the model has no value.
std::vector<double> model_errors(const RankModel& model, const Series& series);

}  // namespace isoscope
