// Every method of fitting by name, and the choice among them.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

inline const std::vector<std::string> fit_methods{"auto", "polynomial", "scaling", "stepwise", "trees"};
inline constexpr std::size_t max_fit_inputs = 200;
inline constexpr std::size_t max_categories = 200;

/// `auto` cross-validates each of the last three that can take the data, on the same folds, and reports them as
/// `methods`. It leaves a more readable one only for one whose error is clearly lower. Throws InputError if the method
/// cannot take the data. `advance` hears of each further share of the work that is done, on any thread.
Fit fit_model(const Observations& data, const std::string& method, const FitProgress& advance = {});

}  // namespace isoscope
