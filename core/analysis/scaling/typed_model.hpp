// A user's cost formula T(n, p) as a parallel system: its speedup, overhead and isoefficiency.
#pragma once

#include "core/analysis/scaling/scalability.hpp"
#include "core/model/formula/expression.hpp"

namespace isoscope {

class TypedModel {
public:
    /// Efficiency is against the serial formula, or else against `baseline_p` processors. Throws InputError for a
    /// mistake, and for a constant that lacks a value or that neither formula has.
    explicit TypedModel(const TypedFormula& typed, double baseline_p = 1);

    /// The names in its formulas, but for n and p.
    static Names constants_in(const TypedFormula& typed);
    /// With other values of the same constants.
    TypedModel with(Constants constants) const;

    Formula formula() const;
    std::string baseline() const;
    const Constants& constants() const { return constants_; }

    /// Speedup and efficiency have no value where the parallel or the serial formula gives no positive time.
    Performance at(double n, double p) const;
    /// The processors' time on the baseline.
    double work(double n) const;
    /// Each term's share of p·T − W.
    std::vector<TimePart> overhead_terms(double n, double p) const;
    /// For n from 1 to 2^64.
    std::vector<Estimate> required_sizes(std::span<const double> efficiencies, double p) const;
    /// How the work must grow from p to 2p, such as "p^1.5"; empty if that is not known.
    std::string growth(double efficiency, double p) const;

private:
    double value_of(const Expression& formula, double n, double p) const;

    Expression time_;
    std::optional<Expression> serial_;
    std::vector<Expression> terms_;
    Constants constants_;
    double baseline_p_;
};

/// Over the powers of two up to `most_p`, and n up to `most_n`.
std::shared_ptr<const Scalability> typed_scalability(const std::string& title, TypedModel model, double most_n,
                                                     double most_p);

}  // namespace isoscope
