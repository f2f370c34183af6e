#include "core/measure/useful_point.hpp"

#include <algorithm>

#include "core/analysis/scaling/finding.hpp"

namespace isoscope {
namespace {

/// A model that steers has two counts of processors, and more timings than it has terms and deviations to find.
constexpr std::size_t least_steering_timings = 7;
/// A point takes about this many seconds however short its runs are.
constexpr double least_point_seconds = 0.1;

/// From the nearest timing, with perfect speedup and work that grows as the timings' does, or else as the size.
double rough_seconds(double size, double p, const TimedSeries& timed) {
    const Timing nearest = std::ranges::min(timed.timings(), {}, [&](const Timing& timing) {
        return 2 * std::abs(std::log(timing.size / size)) + std::abs(std::log(timing.p / p));
    });
    const double power = 1 / std::log2(timed.model().size_after_doublings(1, 1));
    return nearest.time.median * std::pow(size / nearest.size, std::max(power, 1.0)) * nearest.p / p;
}

}  // namespace

std::optional<std::size_t> most_useful(std::span<const Task> candidates, const TimedSeries* timed, double efficiency,
                                       double p, double most_seconds) {
    const auto known = timed != nullptr ? timed->timings() : std::vector<Timing>{};
    RequiredSize required;
    if (timed != nullptr && known.size() >= least_steering_timings) {
        const auto subject = timed->scalability({.counts = {p}});
        required = subject->required_size_on(efficiency, subject->nearest_machine(p));
    }
    std::optional<std::size_t> best;
    double best_worth = -INFINITY;
    for (std::size_t k = 0; k < candidates.size(); ++k) {
        const auto size = static_cast<double>(candidates[k].problem.n);
        const auto count = static_cast<double>(candidates[k].setup.count());
        const Estimate time =
            timed == nullptr || required.draws.empty() ? Estimate{} : timed->model().predict(std::array{size, count});
        const double seconds = time.exists() ? time.value : timed != nullptr ? rough_seconds(size, count, *timed) : 0;
        if (seconds > most_seconds) continue;
        // Until there is a model, the small sizes come first, three counts of processors at a time and far apart.
        double gap = 0;
        int timed_here = 0;
        for (const Timing& timing : known) {
            if (timing.size != size) continue;
            const double distance = std::abs(std::log(timing.p / count));
            gap = timed_here++ == 0 ? distance : std::min(gap, distance);
        }

        const double worth = !required.draws.empty() ? information(required, time) / (seconds + least_point_seconds)
                                                     : -std::log(size) - 1.5 * std::max(timed_here - 2, 0) +
                                                           1e-3 * (timed_here > 0 ? gap : -std::log(count));
        if (worth > best_worth) std::tie(best, best_worth) = std::pair(k, worth);
    }
    return best;
}

}  // namespace isoscope
