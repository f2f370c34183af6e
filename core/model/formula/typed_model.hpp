// A user's cost formula T(n, p), with constants that are given or fitted.
#pragma once

#include "core/model/formula/expression.hpp"
#include "core/model/time_model.hpp"

namespace isoscope {

/// What a fit knows of a formula's constants.
struct ConstantDraws {
    /// `draw_count` sets of values, or none.
    std::vector<Constants> draws;
    std::function<bool(double n, double p)> is_within_data;
};

class TypedModel : public TimeModel {
public:
    /// Throws InputError for a mistake, and for a constant that lacks a value or that neither formula has.
    explicit TypedModel(const TypedFormula& typed, std::optional<ConstantDraws> fitted = {});
    /// The names in both formulas, but for n and p.
    static Names constants_in(const TypedFormula& typed);

    std::vector<std::string> parameters() const override { return {"n", "p"}; }
    Formula formula() const override;
    Estimate predict(std::span<const double> values) const override { return seconds(time_, values[0], values[1]); }
    /// Each term of the sum.
    std::vector<TimePart> parts(std::span<const double> values) const override;

    /// By the serial formula, or else on one processor.
    Estimate serial_seconds(double n) const { return seconds(serial_.value_or(time_), n, 1); }
    /// Words for that time.
    std::string baseline() const;
    const Constants& constants() const { return constants_; }

private:
    Estimate seconds(const Expression& formula, double n, double p) const;

    Expression time_;
    std::optional<Expression> serial_;
    std::vector<Expression> terms_;
    Constants constants_;
    std::optional<ConstantDraws> fitted_;
};

}  // namespace isoscope
