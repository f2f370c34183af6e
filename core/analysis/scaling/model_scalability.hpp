// The one way from a TimeModel to speedup, efficiency and isoefficiency: S = T(n, p₀)/T(n, p), and E = S·p₀/p.
#pragma once

#include <map>

#include "core/analysis/scaling/scalability.hpp"

namespace isoscope {

/// Which of a model's parameters are the size and the processors, and the values at which the others are held.
struct ModelAxes {
    std::string size = "n";
    std::string p = "p";
    std::map<std::string, double> fixed = {};
};

/// Real times, by p and then by size.
using Runs = std::map<double, std::map<double, Estimate>>;

/// Over the machines and sizes of `about`, against its baseline. The runs are drawn beside the model, and are compared
/// only with each other. Throws InputError if the axes leave one of the model's parameters open.
std::shared_ptr<const Scalability> model_scalability(std::shared_ptr<const TimeModel> model, Scalability::About about,
                                                     const ModelAxes& axes = {}, Runs runs = {});

}  // namespace isoscope
