// Time as a function of named parameters. Timings, formulas, ranks and hybrids all look like this.
#pragma once

#include <optional>
#include <span>

#include "core/model/estimate.hpp"

namespace isoscope {

struct Formula {
    std::string text;
    std::string latex;
};

/// One named share of a time.
struct TimePart {
    /// Short enough for a legend.
    std::string name;
    double seconds = 0;
    /// Completes "Most of the lost time is …"; empty if the name says it all.
    std::string meaning = {};
};

class TimeModel {
public:
    virtual ~TimeModel() = default;

    virtual std::vector<std::string> parameters() const = 0;
    virtual Formula formula() const = 0;
    /// The time and its draws, at one value for each parameter. A time is never zero or less: outside its valid range
    /// a model gives no value.
    virtual Estimate predict(std::span<const double> values) const = 0;
    /// What the time is made of, for a model that knows. The parts need not add up to all of it.
    virtual std::vector<TimePart> parts(std::span<const double> /*values*/) const { return {}; }
    /// The size that holds an efficiency against one processor, for a model that can solve that exactly.
    virtual std::optional<Estimate> required_size(double /*efficiency*/, double /*p*/) const { return std::nullopt; }
    /// For each draw, the order in which work must grow with p, such as "p log p". A draw may have none, and a model
    /// that cannot name orders gives no entries.
    virtual std::vector<std::string> orders_of_growth(double /*efficiency*/) const { return {}; }
};

}  // namespace isoscope
