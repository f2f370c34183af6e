#include "core/measure/useful_point.hpp"

#include <algorithm>

#include "core/analysis/scaling/weak_scaling.hpp"

namespace isoscope {
namespace {

/// From the nearest timing, with perfect speedup and work that grows as the fewest processors' times do.
double rough_seconds(double size, double p, const std::vector<Timing>& known) {
    if (known.empty()) return 0;
    const Timing nearest = std::ranges::min(known, {}, [&](const Timing& timing) {
        return 2 * std::abs(std::log(timing.size / size)) + std::abs(std::log(timing.p / p));
    });
    const double power = growth_of_time(known, std::ranges::min(known, {}, &Timing::p).p).value_or(1);
    return nearest.time.median * std::pow(size / nearest.size, std::max(power, 1.0)) * nearest.p / p;
}

}  // namespace

std::optional<std::size_t> most_useful(std::span<const Task> candidates, const std::vector<Timing>& known,
                                       double efficiency, double p, double most_seconds) {
    std::optional<MeasuredScaling> scaling;
    if (!known.empty()) scaling.emplace(known, 0, Scalability::About{});
    const OverheadModel* model = scaling && scaling->model().misfit().empty() ? &scaling->model() : nullptr;
    const auto information = model != nullptr ? model->information(efficiency, p) : nullptr;

    std::optional<std::size_t> best;
    double best_worth = -INFINITY;
    for (std::size_t k = 0; k < candidates.size(); ++k) {
        const auto size = static_cast<double>(candidates[k].problem.n);
        const auto count = static_cast<double>(candidates[k].setup.count());
        const double seconds = model != nullptr ? model->seconds(size, count).value : rough_seconds(size, count, known);
        if (seconds > most_seconds) continue;
        // Until there is a model, the small sizes come first, three counts of processors at a time and far apart.
        double gap = 0;
        int timed_here = 0;
        for (const Timing& timing : known) {
            if (timing.size != size) continue;
            const double distance = std::abs(std::log(timing.p / count));
            gap = timed_here++ == 0 ? distance : std::min(gap, distance);
        }
        // A point takes a while however short its runs are.
        const double worth = model != nullptr ? information(size, count) / (seconds + 0.1)
                                              : -std::log(size) - 1.5 * std::max(timed_here - 2, 0) +
                                                    1e-3 * (timed_here > 0 ? gap : -std::log(count));
        if (worth > best_worth) std::tie(best, best_worth) = std::pair(k, worth);
    }
    return best;
}

}  // namespace isoscope
