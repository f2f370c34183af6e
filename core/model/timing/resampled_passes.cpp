#include "core/model/timing/resampled_passes.hpp"

#include <algorithm>
#include <random>

#include "core/base/time_ratio.hpp"

namespace isoscope {
namespace {

/// A logarithm for each pass, by its moment.
using PassValues = std::vector<std::pair<double, std::int64_t>>;

class PassWeights {
public:
    /// The weighted median in each draw.
    Eigen::RowVectorXd medians(PassValues values) {
        std::ranges::sort(values);
        Eigen::ArrayXXd weights(values.size(), draw_count);
        for (Eigen::Index k = 0; k < weights.rows(); ++k) weights.row(k) = of_pass(values[k].second);
        return Eigen::RowVectorXd::NullaryExpr(draw_count, [&](Eigen::Index draw) {
            Eigen::Index k = 0;
            for (double left = weights.col(draw).sum() / 2; left > weights(k, draw); ++k) left -= weights(k, draw);
            return values[k].first;
        });
    }

private:
    const Eigen::RowVectorXd& of_pass(std::int64_t moment) {
        Eigen::RowVectorXd& weights = weights_[moment];
        if (weights.size() == 0)
            weights = Eigen::RowVectorXd::NullaryExpr(draw_count, [this] { return exponential_(random_); });
        return weights;
    }

    std::map<std::int64_t, Eigen::RowVectorXd> weights_;
    std::mt19937_64 random_{1};
    std::exponential_distribution<> exponential_;
};

Eigen::RowVectorXd own_shifts(const VisitTimes& visits, PassWeights& weights) {
    std::vector<double> all;
    PassValues values;
    for (const auto& [moment, seconds] : visits.medians)
        values.emplace_back(std::log(all.emplace_back(seconds)), moment);
    return weights.medians(values).array() - std::log(median(all));
}

PassValues log_ratios(const VisitTimes& visits, const VisitTimes& baseline) {
    PassValues values;
    for (const auto& [moment, seconds] : visits.medians) {
        if (const auto neighbour = baseline.medians.find(moment); neighbour != baseline.medians.end())
            values.emplace_back(std::log(seconds / neighbour->second), moment);
    }
    return values;
}

}  // namespace

Eigen::MatrixXd shifts_by_resampled_passes(std::span<const Timing> timings) {
    Eigen::MatrixXd shifts = Eigen::MatrixXd::Zero(std::ssize(timings), draw_count);
    PassWeights weights;
    std::map<double, Eigen::Index> baselines;
    for (Eigen::Index i = 0; i < shifts.rows(); ++i) {
        const Eigen::Index first = baselines.try_emplace(timings[i].size, i).first->second;
        const auto& visits = timings[i].visits;
        const auto& baseline = timings[first].visits;
        if (!visits || visits->medians.empty()) continue;
        // A time is its baseline's times their ratio, wherever their visits were neighbours.
        if (const auto ratio = first != i && baseline ? TimeRatio::of_neighbours(*baseline, *visits) : std::nullopt) {
            shifts.row(i) = (shifts.row(first) + weights.medians(log_ratios(*visits, *baseline))).array() -
                            std::log(ratio->value());
        } else {
            shifts.row(i) = own_shifts(*visits, weights);
        }
    }
    return shifts;
}

}  // namespace isoscope
