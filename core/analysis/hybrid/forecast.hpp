// Predictions for single points of a sweep, from the series that each belongs to.
#pragma once

#include "core/analysis/hybrid/hybrid_model.hpp"

namespace isoscope {

class Forecaster {
public:
    /// The snapshot must outlive this.
    Forecaster(const Snapshot& snapshot, const std::string& system, ModelKind kind);

    /// The series that would hold the point. Throws InputError, saying what to measure, if there is none.
    const SoloModels& models_for(const Problem& problem, const Setup& setup);

    /// At the split that the setup names. Throws InputError if there is no prediction.
    HybridPrediction predict(const Problem& problem, const Setup& setup);

private:
    const Snapshot& snapshot_;
    ModelKind kind_;
    std::vector<Series> all_series_;
    std::map<const Series*, SoloModels> models_;
};

/// The size of the errors of those predictions that were run.
struct Accuracy {
    std::size_t points = 0;
    double median = NAN;
    double ninetieth_percentile = NAN;
};

/// NaN is passed over.
Accuracy accuracy_of(std::vector<double> errors);
Accuracy accuracy_of(std::span<const Prediction> predictions, ModelKind kind);

/// The predictions of points that belong, or would belong, to a series.
std::vector<Prediction> predictions_in(const Snapshot& snapshot, const Series& series);

/// How a verified prediction's point left a device out; empty if it did not.
std::string left_out_of(const Series& series, const Prediction& prediction);

/// Up to eight short runs of a hybrid, at sizes from where it first pays to the largest that was measured. A workload
/// that does not stream through memory needs only the first.
std::vector<Problem> calibration_problems(const SoloModels& models, const HybridModel& system);

}  // namespace isoscope
