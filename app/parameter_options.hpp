// The options that follow from the declared parameters.
#pragma once

#include <CLI/CLI.hpp>

#include "core/space/sweep_request.hpp"
#include "core/study/selection.hpp"

namespace isoscope {

/// An option for a parameter's list in a sweep.
CLI::Option* add_sweep_option(CLI::App& app, const Parameter& parameter, SweepRequest& request);
/// One for each parameter that a sweep can vary.
std::vector<CLI::Option*> add_sweep_options(CLI::App& app, SweepRequest& request);

/// An option for the system and for each variant, to choose among a study's points.
void add_selection_options(CLI::App& app, Selection& selection);

}  // namespace isoscope
