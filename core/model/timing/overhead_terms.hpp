// The terms that a law of overhead is made of. With W(n) the processors' time on the fewest that ran, p₀,
//
//     T_o = p·T − W = Σ c·W^a·(f(p) − f(p₀)),    c ≥ 0
#pragma once

#include <string>
#include <vector>

namespace isoscope {

struct OverheadTerm {
    /// f(p) = p^p_power · log₂^p_logs p
    double p_power = 0;
    int p_logs = 0;
    /// The term grows as W^work_power, over log₂ n if `is_over_log_size`, as an FFT's data does beside its work.
    double work_power = 0;
    bool is_over_log_size = false;
    /// f(p₀) is taken as 0: the cost comes with going parallel at all.
    bool is_step = false;
    /// How likely the term is before any time is seen. All terms' add up to 1.
    double prior = 1;

    enum class Kind { fixed, slower_than_work, share_of_work };
    Kind kind() const;
    /// Whether each processor's own time rises with p.
    bool outgrows_p() const { return p_power + p_logs > 1 && p_power >= 1; }

    double of_processors(double p, double least_p) const;
    /// The term's factor in T_o/W.
    double of_size(double size, double log_work) const;
    /// Without the constant, such as "·W^0.5·(p − 1)".
    std::string text(double least_p) const;
};

const std::vector<OverheadTerm>& overhead_terms();

/// The order in which W must grow with p to keep up with all the terms, such as "p^1.5 log p". Empty if no growth is
/// enough, or there is no term.
std::string order_of_growth(const std::vector<const OverheadTerm*>& terms);

}  // namespace isoscope
