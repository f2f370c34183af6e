// Predicting first and running afterwards.
#pragma once

#include "core/analysis/hybrid/forecast.hpp"
#include "core/measure/trial.hpp"

namespace isoscope {

/// Each model's prediction of a point, from a study with that very point taken out. Throws InputError if the default
/// model has none.
std::vector<Prediction> predict_unseen(const Snapshot& known, const std::string& system, std::span<const Task> tasks);

/// The short runs that calibrate a hybrid. There are none if it would never pay.
std::vector<Task> plan_calibration(const SoloModels& models, const HybridModel& system);

/// Returns the tasks. Throws InputError if there are none, for a user who asked to calibrate.
std::vector<Task> require_calibration(std::vector<Task> tasks);

/// The tasks whose devices contend for host memory. Verifying one calibrates it first. Devices that only compute hardly
/// affect each other, and their prediction is verified as it was given.
std::vector<Task> contending_tasks(std::span<const Task> tasks);

/// The calibration runs that the hybrids among the tasks call for, and that the study has not finished.
std::vector<Task> missing_calibration(const Snapshot& known, const std::string& system, std::span<const Task> tasks);

}  // namespace isoscope
