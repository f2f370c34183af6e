// Predicting first and running afterwards.
#pragma once

#include "core/analysis/forecast.hpp"
#include "core/measure/trial.hpp"

namespace isoscope {

/// Each model's prediction of a point, from a study with that very point taken out. Throws InputError if the default
/// model has none.
std::vector<Prediction> predict_unseen(const Snapshot& known, const std::string& system, std::span<const Task> tasks);

/// The short runs that calibrate a hybrid. There are none if it would never pay.
std::vector<Task> plan_calibration(const SoloModels& models, const HybridModel& system);

}  // namespace isoscope
