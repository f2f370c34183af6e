#include "core/model/timing/resampled_passes.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/base/time_ratio.hpp"

namespace isoscope {
namespace {

/// A logarithm for each pass, by its moment.
using PassValues = std::vector<std::pair<double, std::int64_t>>;

/// The median of rising values, each of which stands at the middle of its weight. Equal weights give the usual median.
double weighted_median(std::span<const double> values, const Eigen::ArrayXd& weights) {
    double left = (weights.sum() - weights[0]) / 2;
    for (Eigen::Index k = 1; k < weights.size(); ++k) {
        const double step = (weights[k - 1] + weights[k]) / 2;
        if (left <= step) return std::lerp(values[k - 1], values[k], left / step);
        left -= step;
    }
    return values.back();
}

/// Each draw's value of the estimates that are reported for measured points, so that the model follows those.
class PassWeights {
public:
    Eigen::RowVectorXd medians(PassValues values) {
        std::ranges::sort(values);
        std::vector<double> rising;
        for (const auto& value : values) rising.push_back(value.first);
        const Eigen::ArrayXXd weights = of_passes(values);
        return Eigen::RowVectorXd::NullaryExpr(
            draw_count, [&](Eigen::Index draw) { return weighted_median(rising, weights.col(draw)); });
    }

    /// Hodges and Lehmann's estimate: the median of the means of all pairs.
    Eigen::RowVectorXd medians_of_pairs(const PassValues& values) {
        std::vector<std::tuple<double, Eigen::Index, Eigen::Index>> pairs;
        for (Eigen::Index a = 0; a < std::ssize(values); ++a) {
            for (Eigen::Index b = a; b < std::ssize(values); ++b)
                pairs.emplace_back(std::midpoint(values[a].first, values[b].first), a, b);
        }
        std::ranges::sort(pairs);
        std::vector<double> rising;
        std::vector<Eigen::Index> firsts;
        std::vector<Eigen::Index> seconds;
        for (const auto& [mean, a, b] : pairs) {
            rising.push_back(mean);
            firsts.push_back(a);
            seconds.push_back(b);
        }
        const Eigen::ArrayXXd weights = of_passes(values);
        return Eigen::RowVectorXd::NullaryExpr(draw_count, [&](Eigen::Index draw) {
            return weighted_median(rising, weights(firsts, draw) * weights(seconds, draw));
        });
    }

private:
    Eigen::ArrayXXd of_passes(const PassValues& values) {
        Eigen::ArrayXXd weights(values.size(), draw_count);
        for (Eigen::Index k = 0; k < weights.rows(); ++k) weights.row(k) = of_pass(values[k].second);
        return weights;
    }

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
            shifts.row(i) = (shifts.row(first) + weights.medians_of_pairs(log_ratios(*visits, *baseline))).array() -
                            std::log(ratio->value());
        } else {
            shifts.row(i) = own_shifts(*visits, weights);
        }
    }
    return shifts;
}

}  // namespace isoscope
