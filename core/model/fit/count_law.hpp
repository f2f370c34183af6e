// A short law in n and p for something that was counted, such as a rank's messages. Counts have no noise, so a law that
// gives them exactly is sought first.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/estimate.hpp"

namespace isoscope {

/// n^power · log₂^logs n, or the same of p for large p.
struct GrowthOrder {
    double power = 0;
    int logs = 0;

    auto operator<=>(const GrowthOrder&) const = default;
    /// "p^1.5 log p"; empty for a constant.
    std::string text(const std::string& name) const;
};

/// The usual orders in n whose slope on logarithmic axes, between those sizes, is within `tolerance` of `slope`.
std::vector<GrowthOrder> orders_near(double slope, double from, double to, double tolerance);

class CountLaw {
public:
    /// By n and p. Counts of zero are left out of the law. A law whose relative error is within `noise` takes no
    /// further term.
    explicit CountLaw(std::map<std::pair<double, double>, double> counts, double noise = 0);

    struct Term {
        double factor;
        std::size_t of_size;
        std::size_t of_p;
    };
    const std::vector<Term>& terms() const { return terms_; }
    static GrowthOrder order_in_size(const Term& term);
    static GrowthOrder order_in_p(const Term& term);
    /// The root mean square of its relative errors.
    double error() const { return error_; }
    bool is_exact() const { return error_ == 0; }
    /// "20 + 16·n·log₂(p)/p"; empty if nothing was counted.
    std::string text() const;

    /// The count itself where there is one. Elsewhere the law, through the nearest count, with draws from that source.
    Estimate at(double n, double p, std::size_t source) const;

private:
    double law_at(double n, double p) const;
    bool fit(double least_p, std::size_t most_terms, bool must_be_exact);

    std::map<std::pair<double, double>, double> counts_;
    double noise_;
    std::vector<Term> terms_;
    double error_ = 0;
};

}  // namespace isoscope
