// The one way from a TimeModel to speedup, efficiency and isoefficiency: S = T(n, p₀)/T(n, p), and E = S·p₀/p.
#pragma once

#include <map>

#include "core/analysis/scaling/scalability.hpp"
#include "core/model/formula/typed_model.hpp"

namespace isoscope {

/// Which of a model's parameters are the size and the processors, and the values at which the others are held.
struct ModelAxes {
    std::string size = "n";
    std::string p = "p";
    std::map<std::string, double> fixed = {};
    /// The baseline's time, if that is not the model's own.
    std::function<Estimate(double size)> baseline = {};
};

/// Real times, by p and then by size.
using Runs = std::map<double, std::map<double, Estimate>>;

/// Over the machines and sizes of `about`, against its baseline. The runs are drawn beside the model, and are compared
/// only with each other. Throws InputError if the axes leave one of the model's parameters open.
std::shared_ptr<const Scalability> model_scalability(std::shared_ptr<const TimeModel> model, Scalability::About about,
                                                     const ModelAxes& axes = {}, Runs runs = {});

/// On those counts of processors. The formula is drawn up to `most_n`, and solved for n from 1 to 2^64.
std::shared_ptr<const Scalability> typed_scalability(const std::string& title, const TypedModel& model, double most_n,
                                                     const std::vector<double>& counts);

/// 1, 2, 4, up to `most`.
std::vector<double> doublings_up_to(double most);

}  // namespace isoscope
