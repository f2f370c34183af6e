// t_s and t_w from a system's own exchanges, or from the OSU benchmarks' latency and bandwidth.
#pragma once

#include <span>

#include "core/study/point.hpp"

namespace isoscope {

struct LinkCosts {
    /// NaN if only a bandwidth was measured.
    double ts = NAN;
    double tw = NAN;
    std::string source;

    /// If the words are of f32.
    double bytes_a_second() const { return static_cast<double>(Problem{}.complex_bytes()) / tw; }
};

/// A straight line through the times of messages gives both. Where there is a bandwidth, its best gives t_w. Empty
/// if the system has no such points.
std::optional<LinkCosts> find_link_costs(std::span<const Point> points, const std::string& system, Precision precision);
/// The same, but it throws InputError.
LinkCosts link_costs(std::span<const Point> points, const std::string& system, Precision precision);

}  // namespace isoscope
