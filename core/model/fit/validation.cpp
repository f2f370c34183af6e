#include "core/model/fit/validation.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/statistics.hpp"
#include "core/model/fit/input_space.hpp"

namespace isoscope {
namespace {

constexpr std::size_t usual_folds = 5;
constexpr std::size_t most_group_folds = 10;
/// Intervals look among this many of the points.
constexpr std::size_t most_landmarks = 2000;

/// Half the width of an interval's logarithm is at most this at the data's edge, where folds of very few points can err
/// absurdly, and at most that anywhere, so that its ends stay finite.
constexpr double widest_edge = 1;
constexpr double widest_interval = 20;
/// For each usual gap beyond the data, the deviation grows by some typical errors, up to what real machines show.
constexpr double surprise_in_errors = 3;
constexpr double most_surprise = 0.09;
/// The errors of the nearest points say most of the local variance, but four alone may all be small by chance.
constexpr double nearby_weight = 0.8;
/// With fewer errors than this, the 95th percentile would be one of the three largest.
constexpr std::size_t least_for_percentile = 60;
constexpr double wild_multiple = 10;

bool is_usable(double value) {
    return value > 0 && std::isfinite(value);
}

std::vector<std::size_t> assign_folds(const Observations& points) {
    std::vector<std::size_t> folds(points.size());
    if (points.groups.empty()) {
        // Along one input, every fifth point leaves each gap its neighbours.
        if (points.names.size() == 1)
            std::iota(folds.begin(), folds.end(), 0);
        else
            folds = shuffled(points.size());
        for (std::size_t& fold : folds) fold %= usual_folds;
        return folds;
    }
    std::map<int, std::size_t> of_group;
    for (std::size_t row = 0; row < points.size(); ++row)
        folds[row] = of_group.try_emplace(points.groups[row], of_group.size() % most_group_folds).first->second;
    if (of_group.size() < 2) throw InputError("holding out a group needs at least two groups");
    return folds;
}

/// Groups may share inputs, and a model takes each point once.
Observations across_groups(Observations points) {
    if (points.groups.empty()) return points;
    points.groups.clear();
    return distinct_points(points, 1);
}

/// The median distance from a point to the next that differs.
double usual_spacing(const Observations& points) {
    const Observations distinct = across_groups(points).sample(most_landmarks);
    const InputSpace space(distinct);
    std::vector<double> gaps;
    for (const auto& row : distinct.inputs) gaps.push_back(space.neighbours(row, 2).back().distance);
    return median(gaps);
}

/// One wild value, as of a fold that had to extrapolate, counts only as ten typical ones, or it would widen every
/// interval.
double tame_mean_square(std::vector<double> values) {
    for (double& value : values) value = std::abs(value);
    std::ranges::sort(values);
    values.back() = std::min(values.back(), std::max(wild_multiple * median(values), values[values.size() - 2]));
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / static_cast<double>(values.size());
}

class Validated : public TimeModel {
public:
    /// `gaps` are the held-out points' distances from those that their model saw.
    Validated(std::vector<Model> models, const Observations& points, const std::vector<std::size_t>& landmarks,
              std::vector<double> errors, const std::vector<double>& gaps)
        : models_(std::move(models)), space_(points, landmarks), errors_(std::move(errors)) {
        if (errors_.size() < 3) return;
        usual_gap_ = median(gaps);
        if (usual_gap_ == 0) usual_gap_ = std::max(usual_spacing(points), 1e-9);
        mean_square_ = tame_mean_square(errors_) + 1e-30;
        std::vector<double> scores;
        for (std::size_t row = 0; row < errors_.size(); ++row)
            scores.push_back(std::abs(errors_[row]) /
                             std::sqrt(variance(points.inputs[landmarks[row]], gaps[row], row)));
        std::ranges::sort(scores);
        const auto count = static_cast<double>(scores.size());

        scale_ = scores.size() >= least_for_percentile
                     ? scores[static_cast<std::size_t>(std::ceil(0.95 * (count + 1))) - 1]
                     : student_t_95(count - 1) * std::sqrt(tame_mean_square(scores));
    }

    std::vector<std::string> parameters() const override { return models_.front()->parameters(); }
    Formula formula() const override { return models_.front()->formula(); }

    Estimate predict(std::span<const double> values) const override {
        const Estimate ends = with_ends(values);
        return Estimate::between(ends.value, ends.low, ends.high).flagged_like(ends);
    }

private:
    Estimate with_ends(std::span<const double> values) const {
        Estimate result = models_.front()->predict(values);
        const double excess = space_.excess(values);
        result.extrapolated |= excess > 0;
        if (!is_usable(result.value))
            return {.extrapolated = result.extrapolated,
                    .note = result.note.empty() ? "the model gives no positive value here" : result.note};
        const bool has_interval = result.low < result.high;
        if (std::isnan(scale_))
            return has_interval ? result : Estimate{.value = result.value, .extrapolated = result.extrapolated};
        // Cross-validation never left out a whole machine, so it cannot judge a new one.
        if (has_interval && !result.note.empty()) return result;
        if (has_interval) {
            // An interval beyond the data is no narrower than at its edge.
            const double noise = std::exp(std::min(scale_ * std::sqrt(variance(values, 0)), widest_edge));
            result.low = std::min(result.low, result.value / noise);
            result.high = std::max(result.high, result.value * noise);
            return result;
        }

        double disagreement = 0;
        for (auto model = models_.begin() + 1; model != models_.end() && excess > 0; ++model) {
            const double other = (*model)->predict(values).value;
            disagreement += (is_usable(other) ? std::pow(std::log(other / result.value), 2) : 1) /
                            static_cast<double>(models_.size() - 1);
        }
        const double gap = space_.neighbours(values, 1).front().distance;
        const double steps = excess / usual_gap_;
        // A real machine may change beyond the data, however smooth it was within. An exact law stays exact.
        const double surprise =
            std::min(surprise_in_errors * surprise_in_errors * mean_square_, most_surprise * most_surprise);
        const double width = std::min(
            scale_ * std::sqrt(variance(values, gap) + disagreement * std::min(1.0, steps) / 2 + surprise * steps),
            widest_interval);
        result.low = result.value * std::exp(-width);
        result.high = result.value * std::exp(width);
        return result;
    }

    /// Of the logarithm, up to the scale.
    double variance(std::span<const double> values, double gap, std::size_t left_out = -1) const {
        constexpr std::size_t nearby = 4;
        double sum = 0;
        double count = 0;
        for (const auto& neighbour : space_.neighbours(values, nearby + 1)) {
            if (neighbour.row == left_out || count == nearby) continue;
            sum += std::pow(errors_[neighbour.row], 2);
            ++count;
        }
        return std::lerp(mean_square_, sum / count, nearby_weight) * (1 + std::max(gap / usual_gap_, 1.0)) / 2;
    }

    /// The whole data's first, then the folds'.
    std::vector<Model> models_;
    InputSpace space_;
    /// Each landmark's, as a logarithm.
    std::vector<double> errors_;
    double usual_gap_ = 1;
    double mean_square_ = 0;
    double scale_ = NAN;
};

}  // namespace

Fit cross_validate(const Observations& points, const Fitter& fitter, const std::string& method,
                   const FitProgress& advance) {
    const auto folds = assign_folds(points);
    const std::size_t fold_count = points.size() < 3 ? 0 : std::ranges::max(folds) + 1;
    std::vector<bool> is_landmark(points.size());
    for (std::size_t taken = 0; const std::size_t row : shuffled(points.size()))
        is_landmark[row] = taken++ < most_landmarks;

    Fit fit{.method = method, .data = points, .held_out = std::vector<double>(points.size(), NAN)};
    std::vector<Model> models(fold_count + 1);
    std::vector<double> gaps(points.size());
    in_parallel(models.size(), [&](std::size_t index) {
        std::vector<std::size_t> seen;
        std::vector<std::size_t> seen_landmarks;
        for (std::size_t row = 0; row < points.size(); ++row) {
            if (folds[row] + 1 == index) continue;
            seen.push_back(row);
            if (is_landmark[row]) seen_landmarks.push_back(row);
        }
        models[index] = fitter(across_groups(points.rows(seen)), index == 0);
        if (advance) advance(1 / static_cast<double>(models.size()));
        if (index == 0) return;
        const InputSpace space(points, seen_landmarks);
        for (std::size_t row = 0; row < points.size(); ++row) {
            if (folds[row] + 1 != index) continue;
            if (const double value = models[index]->predict(points.inputs[row]).value; is_usable(value))
                fit.held_out[row] = value;
            if (is_landmark[row]) gaps[row] = space.neighbours(points.inputs[row], 1).front().distance;
        }
    });

    std::vector<std::size_t> landmarks;
    std::vector<double> errors;
    std::vector<double> landmark_gaps;
    double error_sum = 0;
    for (std::size_t row = 0; row < points.size() && fold_count > 0; ++row) {
        // A point that got no value counts as wholly wrong.
        const double ratio = fit.held_out[row] / points.targets[row];
        error_sum += std::isnan(ratio) ? 1 : std::abs(ratio - 1);
        if (!is_landmark[row] || std::isnan(ratio)) continue;
        landmarks.push_back(row);
        errors.push_back(std::log(ratio));
        landmark_gaps.push_back(gaps[row]);
    }
    if (fold_count > 0) fit.cv_error = error_sum / static_cast<double>(points.size());
    fit.model = std::make_shared<Validated>(std::move(models), points, landmarks, std::move(errors), landmark_gaps);
    return fit;
}

}  // namespace isoscope
