// The runs from which core/analysis/ranks/rank_model.hpp learns.
#pragma once

#include "core/analysis/scaling/series.hpp"
#include "core/measure/sweep.hpp"
#include "core/measure/trial.hpp"

namespace isoscope {

inline SweepOptions rank_calibration_options() {
    return {.measure = {.sampling = {.budget_seconds = 0.25}}};
}

/// For a series' transform at those sizes and ranks: its local stages, and exchanges from one point up to its longest
/// message. An empty list stands for the values that the series ran. Throws InputError if it has no model.
std::vector<Task> plan_rank_calibration(const Series& series, std::vector<std::int64_t> sizes = {},
                                        std::vector<std::int64_t> ranks = {});

/// The tasks, each transform that has a model followed by what its prediction needs, so that both see the machine in
/// the same state.
std::vector<Task> with_calibration(std::span<const Task> tasks);

}  // namespace isoscope
