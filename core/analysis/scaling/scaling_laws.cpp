#include "core/analysis/scaling/scaling_laws.hpp"

#include <cmath>

#include "core/base/curves.hpp"

namespace isoscope {
namespace {

/// The slope of the least-squares line through the origin, for the (x, y) that each point with q > 1 gives.
template <class Terms>
std::optional<double> slope(std::span<const SpeedupAt> points, Terms terms) {
    double xy = 0;
    double xx = 0;
    for (const SpeedupAt& point : points) {
        if (point.q <= 1) continue;
        const auto [x, y] = terms(point.q, point.speedup);
        xy += x * y;
        xx += x * x;
    }
    return xx > 0 ? std::optional(xy / xx) : std::nullopt;
}

}  // namespace

Estimate karp_flatt(const Estimate& speedup, double q) {
    if (q <= 1) return Estimate::none("Karp–Flatt needs more processors than the baseline");
    const auto fraction = [q](double s) { return (1 / s - 1 / q) / (1 - 1 / q); };
    return {fraction(speedup.value), fraction(speedup.high), fraction(speedup.low),
            speedup.origin,          speedup.extrapolated,   speedup.note};
}

double amdahl_speedup(double serial_fraction, double q) {
    return 1 / (serial_fraction + (1 - serial_fraction) / q);
}

std::optional<double> fit_amdahl(std::span<const SpeedupAt> points) {
    return slope(points, [](double q, double s) { return std::pair((1 - 1 / q) * s, 1 - s / q); });
}

double gustafson_speedup(double serial_fraction, double q) {
    return q - serial_fraction * (q - 1);
}

std::optional<double> fit_gustafson(std::span<const SpeedupAt> points) {
    return slope(points, [](double q, double s) { return std::pair((q - 1) / s, q / s - 1); });
}

std::vector<WeakStep> weak_scaling(const Scalability& subject, double size, std::size_t machine) {
    const auto& about = subject.about();
    const auto size_and_time_on = [&](std::size_t other) -> std::pair<double, Estimate> {
        const double work = about.work(size) * about.machines[other].p / about.machines[machine].p;
        const double exact = size_with_work(about.work, work);
        const Estimate seconds = subject.at(exact, other).seconds;
        if (seconds.exists()) return {exact, seconds};
        // A grid's whole sides seldom give exactly the work that is due.
        for (const Performance& run : subject.runs(other)) {
            if (std::abs(about.work(run.size) / work - 1) <= weak_work_tolerance)
                return {run.size, subject.at(run.size, other).seconds};
        }
        return {exact, seconds};
    };
    const Estimate base = size_and_time_on(subject.nearest_machine(about.baseline_p)).second;
    std::vector<WeakStep> steps;
    for (const std::size_t rung : subject.ladder()) {
        const auto [scaled, seconds] = size_and_time_on(rung);
        steps.push_back({rung, scaled, relative_to(base, scaled, seconds, 1).speedup});
    }
    return steps;
}

}  // namespace isoscope
