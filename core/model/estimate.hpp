// A value with all that qualifies it. A model gives draws: values that are all plausible. Their median is the value,
// and their middle 95% the interval. The draws with one index belong to one whole surface, so any question can be
// answered on each draw.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/base/origin.hpp"
#include "core/base/visit_times.hpp"

namespace isoscope {

/// 401, so that the median and both ends of the interval are single draws.
inline constexpr std::size_t draw_count = 401;
using Draws = std::vector<double>;

/// Evenly spread values of the standard normal distribution, one for each draw. Each `source` of error has them in an
/// order of its own. Every order is symmetric, so that adding errors does not move a median.
const Draws& normal_scores(std::size_t source);

struct Estimate {
    /// NaN if there is none; `note` then says why.
    double value = NAN;
    /// The 95% interval; NaN if it is not known.
    double low = NAN;
    double high = NAN;
    Origin origin = Origin::predicted;
    /// The value lies beyond the data.
    bool extrapolated = false;
    std::string note;
    /// The true value is this or less.
    bool is_bound = false;
    /// The value rests on a lower bound of the time, so a real run can only be slower, and need a larger problem.
    bool is_best_case = false;
    /// Empty for a measurement, and for a formula with given constants, whose one draw is its value.
    Draws draws = {};
    /// The standard deviation of the logarithm by which a new study would miss its draw. The interval includes it.
    double scatter = 0;

    /// Of a time that a sweep measured; otherwise null.
    std::shared_ptr<const VisitTimes> visits = nullptr;

    bool exists() const { return !std::isnan(value); }
    /// Figures draw such values dashed or hatched.
    bool is_tentative() const { return extrapolated || is_best_case; }
    double draw(std::size_t index) const { return draws.empty() ? value : draws[index]; }

    static Estimate none(std::string why) { return {.note = std::move(why)}; }
    /// Of one draw, or of `draw_count`, none of them NaN.
    static Estimate of(Draws draws, double scatter = 0);
    /// With log-normal draws on each side of the value. Without an interval there are no draws.
    static Estimate between(double value, double low, double high, std::size_t source = 0);

    /// The same with another's origin, note and flags.
    Estimate flagged_like(const Estimate& other) &&;
};

/// A rising or falling function of the value, of both ends, and of each draw.
Estimate transformed(Estimate estimate, const std::function<double(double)>& function);

inline Estimate scaled(Estimate estimate, double factor) {
    return transformed(std::move(estimate), [factor](double value) { return factor * value; });
}

inline Estimate divided_by(double numerator, Estimate time) {
    return transformed(std::move(time), [numerator](double seconds) { return numerator / seconds; });
}

/// Draw by draw. Measurements have no draws: they are compared visit by visit where those were neighbours, and
/// otherwise taken to err independently.
Estimate ratio_of(const Estimate& numerator, const Estimate& denominator);

}  // namespace isoscope
