// A short sum of terms c·Π xᵢ^a·log^b xᵢ.
#pragma once

#include <array>

#include "core/model/fit/observations.hpp"

namespace isoscope {

inline constexpr std::size_t max_law_inputs = 4;

/// x^(top/bottom)·log^logs x
struct Factor {
    int top;
    int bottom;
    int logs;
    /// −2·log of how likely it is beforehand.
    double cost;

    double at(double x) const {
        return std::pow(x, 1.0 * top / bottom) * (logs == 0 ? 1 : std::pow(std::log2(x), logs));
    }
};

/// Powers from −3 to 4, in halves, and in thirds and quarters from −1 to 3, each with up to two logarithms. The first
/// is the factor 1, and the usual ones follow it.
const std::vector<Factor>& law_factors();
inline constexpr std::size_t usual_factors = 9;

struct Law {
    /// Each input's factor, as an index.
    using Term = std::array<std::uint8_t, max_law_inputs>;

    std::vector<Term> terms;
    std::vector<double> coefficients;
    /// The lower, the likelier.
    double score = INFINITY;
    /// It fits as closely as the digits of a file allow.
    bool is_exact = false;

    double at(std::span<const double> values) const;
    Formula formula(const std::vector<std::string>& names) const;
};

}  // namespace isoscope
