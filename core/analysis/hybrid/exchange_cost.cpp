#include "core/analysis/hybrid/exchange_cost.hpp"

#include <algorithm>

namespace isoscope {

TimeCurve WholeTransform::curve(double kappa) const {
    constexpr int steps = 32;
    std::vector<TimeCurve::Node> nodes;
    for (int step = 0; step <= steps; ++step) {
        const double share = static_cast<double>(step) / steps;
        nodes.push_back(
            {share * work, std::lerp(start_seconds, seconds, share) + kappa * share * (1 - share) * seconds});
    }
    return TimeCurve(nodes);
}

double WholeTransform::kappa(double share, double shared_seconds) const {
    // Below −1, a larger share would take less time.
    return std::max(-0.9,
                    (shared_seconds - std::lerp(start_seconds, seconds, share)) / (share * (1 - share) * seconds));
}

double exchange_kappa(std::span<const CalibrationRun> runs, const std::string& device, double work) {
    std::map<double, std::vector<double>> by_work;
    for (const CalibrationRun& run : runs) {
        if (const auto own = run.kappas.find(device); own != run.kappas.end()) by_work[run.work].push_back(own->second);
    }
    std::map<double, double> kappas;
    for (const auto& [at, values] : by_work) kappas[at] = median(values);
    return between_works(kappas, work);
}

}  // namespace isoscope
