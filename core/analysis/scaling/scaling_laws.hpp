// The classical summaries of a speedup curve. Each takes q = p/p₀ and the speedup S over the baseline p₀.
#pragma once

#include <optional>

#include "core/analysis/scaling/scalability.hpp"

namespace isoscope {

struct SpeedupAt {
    double q;
    double speedup;
};

/// Karp and Flatt's serial fraction, (1/S − 1/q)/(1 − 1/q). It is negative for superlinear speedup, and has no value
/// unless q > 1.
Estimate karp_flatt(const Estimate& speedup, double q);

double amdahl_speedup(double serial_fraction, double q);
/// The f of S = 1/(f + (1 − f)/q) with the least squared relative error in time; empty if no q is above 1.
std::optional<double> fit_amdahl(std::span<const SpeedupAt> points);

double gustafson_speedup(double serial_fraction, double q);
/// The α of S = q − α·(q − 1) with the least squared relative error, for scaled speedups.
std::optional<double> fit_gustafson(std::span<const SpeedupAt> points);

/// Where a scaled size has no time, a run whose work is within this part of it stands in.
inline constexpr double weak_work_tolerance = 0.01;

struct WeakStep {
    std::size_t machine;
    double size;
    /// The baseline's time on its size, over this machine's on its own.
    Estimate efficiency;
};

/// The ladder with work in proportion to p, passing through `size` on `machine`.
std::vector<WeakStep> weak_scaling(const Scalability& subject, double size, std::size_t machine);

}  // namespace isoscope
