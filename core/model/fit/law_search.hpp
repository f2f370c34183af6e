// Finds the law that fits relative error. The search of term_search.hpp, over the usual terms, is followed
// by trying every other exponent in each factor. With k terms, N points and the sum of squared relative errors R, the
// best law has the least
//
//     (N − k)·log(R/(N − k)) + the terms' costs
//
// which is, but for a constant, −2·log of its probability. An odd exponent costs more. A negative coefficient, or a
// power of the processors beyond ±1, must about halve the error.
#pragma once

#include "core/model/fit/law.hpp"

namespace isoscope {

class LawSearch {
public:
    using Rows = std::vector<std::size_t>;
    enum class Effort { quick, full };

    /// The data must outlive this.
    explicit LawSearch(const Observations& data);

    Law best(const Rows& rows, Effort effort) const;

private:
    const Observations& data_;
    /// By input: it acts as a count of processors does. The times decide that, so no name can change a law.
    std::vector<bool> is_count_;
    /// By input and factor, a value for each row; empty for a factor that is not finite on all of them.
    std::vector<std::vector<std::vector<double>>> factor_values_;
};

}  // namespace isoscope
