// Time as a function of named parameters. Fitted and analytic models look alike.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/origin.hpp"

namespace isoscope {

/// A value with all that qualifies it.
struct Estimate {
    /// NaN if there is none; `note` then says why.
    double value = NAN;
    /// The 95% interval; NaN if it is not known.
    double low = NAN;
    double high = NAN;
    Origin origin = Origin::predicted;
    /// It lies beyond the data.
    bool extrapolated = false;
    std::string note;
    /// The true value is this or less.
    bool is_bound = false;
    /// It rests on a lower bound of the time, so a real run can only be slower, and need a larger problem.
    bool is_best_case = false;

    bool exists() const { return !std::isnan(value); }
    /// Figures draw such values dashed or hatched.
    bool is_tentative() const { return extrapolated || is_best_case; }
    static Estimate none(std::string why) { return {.note = std::move(why)}; }
};

/// `numerator / time`, with the time's interval and flags.
inline Estimate divided_by(double numerator, Estimate time) {
    return {numerator / time.value,
            numerator / time.high,
            numerator / time.low,
            time.origin,
            time.extrapolated,
            std::move(time.note),
            false,
            time.is_best_case};
}

struct Formula {
    std::string text;
    std::string latex;
};

/// One named share of a time.
struct TimePart {
    std::string name;
    double seconds = 0;
};

class TimeModel {
public:
    virtual ~TimeModel() = default;
    virtual std::vector<std::string> parameters() const = 0;
    virtual Formula formula() const = 0;
    /// At one value for each parameter. It is never zero or less: outside its valid range a model gives no value.
    virtual Estimate predict(std::span<const double> values) const = 0;
    /// What the time is made of, for a model that knows. They need not add up to all of it.
    virtual std::vector<TimePart> parts(std::span<const double> /*values*/) const { return {}; }
    /// The size that holds an efficiency against one processor, for a model that can solve that exactly.
    virtual std::optional<Estimate> required_size(double /*efficiency*/, double /*p*/) const { return std::nullopt; }
    /// The order in which work must grow with p, such as "p log p", for a model that knows it.
    virtual std::string growth(double /*efficiency*/) const { return {}; }
};

}  // namespace isoscope
