#include "core/analysis/hybrid/forecast.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/analysis/scaling/scalability.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {

Forecaster::Forecaster(const Snapshot& snapshot, const std::string& system, ModelKind kind)
    : snapshot_(snapshot), kind_(kind), all_series_(find_series(snapshot)) {
    std::erase_if(all_series_, [&](const Series& series) { return series.system != system; });
}

const SoloModels& Forecaster::models_for(const Problem& problem, const Setup& setup) {
    const Series::Axis usual =
        find_workload(problem.workload).divides_by_batch && problem.batch != 1 ? Series::Axis::batch : Series::Axis::n;
    const Series* found = nullptr;
    for (const Series& series : all_series_) {
        if (series.would_hold(problem, setup.settings) &&
            (found == nullptr || (series.axis == usual && found->axis != usual)))
            found = &series;
    }
    if (found == nullptr) {
        for (const Series& series : all_series_) {
            Problem sister = problem;
            sister.n = series.problem.n;
            if (series.size_kind && series.would_hold(sister, setup.settings))
                throw InputError(unmeasured(size_kind(problem.n)));
        }
        std::vector<std::string> others;
        for (const Series& series : all_series_) {
            if (series.problem.workload == problem.workload) others.push_back(series.title());
        }
        throw InputError(
            fmt::format("the study has no {} at {}: measure each device alone there first{}", problem.workload,
                        usual == Series::Axis::batch ? "several batches of n = " + format_shape(problem.sides())
                                                     : fmt::format("several sizes with batch {}", problem.batch),
                        others.empty() ? "" : ". It has " + join(thinned(others, 5), "; ")));
    }
    return models_.try_emplace(found, snapshot_, *found, kind_).first->second;
}

HybridPrediction Forecaster::predict(const Problem& problem, const Setup& setup) {
    const SoloModels& models = models_for(problem, setup);
    const HybridModel system(models, members_of(models, setup));
    const double size = models.series.size_of(problem);
    HybridPrediction prediction = system.predict(size, split_weights(setup.word(setting::split)));
    if (!prediction.seconds.exists()) throw InputError(prediction.seconds.note);
    return prediction;
}

Accuracy accuracy_of(std::vector<double> errors) {
    std::erase_if(errors, [](double error) { return std::isnan(error); });
    for (double& error : errors) error = std::abs(error);
    if (errors.empty()) return {};
    std::ranges::sort(errors);
    return {errors.size(), median(errors), errors[(9 * errors.size() + 9) / 10 - 1]};
}

Accuracy accuracy_of(std::span<const Prediction> predictions, ModelKind kind) {
    std::vector<double> errors;
    for (const Prediction& prediction : predictions) {
        if (prediction.model == to_string(kind)) errors.push_back(prediction.error());
    }
    return accuracy_of(std::move(errors));
}

std::vector<Prediction> predictions_in(const Snapshot& snapshot, const Series& series) {
    std::vector<Prediction> found;
    std::ranges::copy_if(snapshot.predictions, std::back_inserter(found), [&](const Prediction& prediction) {
        return prediction.system == series.system && series.would_hold(prediction.problem, prediction.setup.settings);
    });
    return found;
}

std::string left_out_of(const Series& series, const Prediction& prediction) {
    const auto run = std::ranges::find_if(series.points, [&](const Point* point) {
        return point->problem == prediction.problem && point->setup == prediction.setup;
    });
    return run == series.points.end() ? "" : (*run)->left_out();
}

std::vector<Problem> calibration_problems(const SoloModels& models, const HybridModel& system) {
    constexpr double longest_seconds = 0.2;
    const Series& series = models.series;
    const double most = series.size_of(series.points.back()->problem);
    std::set<double> candidates;
    // Sizes that people seldom ask for, because a calibration run may not help to predict itself.
    for (int power = 0; !series.shares_transform() && 13 * std::exp2(power) <= most; ++power)
        candidates.insert(13 * std::exp2(power));
    // A transform's size must be of the series' kind. Below a few thousand points, the devices take longer to meet.
    for (const Point* point : series.points) {
        if (series.shares_transform() && point->problem.n >= 4096 && !point->setup.device.is_hybrid())
            candidates.insert(series.size_of(point->problem));
    }
    std::vector<double> sizes;
    for (const double size : candidates) {
        const HybridPrediction prediction = system.predict_ideal(size);
        if (!prediction.seconds.exists()) throw InputError(prediction.seconds.note);
        const bool is_short = prediction.seconds.value < longest_seconds || sizes.empty();
        if (is_short && !prediction.seconds.extrapolated && std::ranges::min(prediction.shares) > 0)
            sizes.push_back(size);
    }
    std::vector<Problem> problems;
    // Contention changes with the size, and a run between two calibrated sizes is interpolated.
    constexpr std::size_t most_runs = 8;
    for (const double size : thinned(sizes, most_runs)) problems.push_back(series.problem_at(size));
    if (!series.workload().streams_memory && !problems.empty()) problems.resize(1);
    return problems;
}

}  // namespace isoscope
