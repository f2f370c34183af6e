#include "core/model/fit/continuation.hpp"

#include <algorithm>

namespace isoscope {

Continuation::Continuation(const Observations& points, std::size_t count) : last_target_(points.targets[count - 1]) {
    constexpr double fading = 0.9;
    constexpr double evidence = 0.2;
    constexpr std::size_t remembered = 40;
    const double last = points.inputs[count - 1][0];
    for (const Factor& factor : law_factors()) {
        // The sums of the normal equations, for relative error.
        double weights = 0, uu = 0, uv = 0, vv = 0, u_sum = 0, v_sum = 0;
        const double at_last = factor.at(last);
        double weight = 1;
        for (std::size_t row = count; row-- > count - std::min(count, remembered); weight *= fading) {
            const double u = last_target_ / points.targets[row];
            const double v = u * factor.at(points.inputs[row][0]) / at_last;
            weights += weight;
            uu += weight * u * u;
            uv += weight * u * v;
            vv += weight * v * v;
            u_sum += weight * u;
            v_sum += weight * v;
        }
        double constant = (u_sum * vv - v_sum * uv) / (uu * vv - uv * uv);
        double slope = (v_sum * uu - u_sum * uv) / (uu * vv - uv * uv);
        if (&factor == &law_factors().front()) {
            std::tie(constant, slope) = std::pair(u_sum / uu, 0.0);
        } else if (constant < 0) {
            std::tie(constant, slope) = std::pair(0.0, v_sum / vv);
        }
        const double squares = std::max(weights - constant * u_sum - slope * v_sum, 1e-12);
        if (!(slope >= 0 && at_last > 0 && std::isfinite(squares))) continue;
        growths_.push_back({&factor, constant / (constant + slope), slope / (constant + slope) / at_last,
                            evidence * weights * std::log(squares) + factor.cost});
    }
    const double best = std::ranges::min(growths_, {}, &Growth::weight).weight;
    double total = 0;
    for (Growth& growth : growths_) total += growth.weight = std::exp((best - growth.weight) / 2);

    // The many unlikely laws that grow fastest would pull a plain mean up, so only the middle ones count.
    std::ranges::sort(growths_, {}, [&](const Growth& growth) {
        return growth.constant + growth.slope * growth.factor->at(4 * last);
    });
    double below = 0;
    for (Growth& growth : growths_) {
        const double above = below + growth.weight / total;
        growth.weight = std::clamp(above, 0.25, 0.75) - std::clamp(below, 0.25, 0.75);
        below = above;
    }
    std::erase_if(growths_, [](const Growth& growth) { return growth.weight <= 0; });
}

double Continuation::at(double x) const {
    double sum = 0;
    double weights = 0;
    for (const auto& [factor, constant, slope, weight] : growths_) {
        sum += weight * std::log(constant + slope * factor->at(x));
        weights += weight;
    }
    return last_target_ * std::exp(sum / weights);
}

}  // namespace isoscope
