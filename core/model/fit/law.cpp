#include "core/model/fit/law.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace isoscope {
namespace {

/// Those that divide come last.
Formula product_formula(const Law::Term& term, const std::vector<std::string>& names) {
    Formula product;
    std::string divisors;
    for (std::size_t input = 0; input < names.size(); ++input) {
        const auto [top, bottom, logs, cost] = law_factors()[term[input]];
        const std::string& name = names[input];
        const std::string power = std::to_string(std::abs(top)) + (bottom > 1 ? fmt::format("/{}", bottom) : "");
        if (top != 0) {
            (top < 0 ? divisors : product.text) += (top < 0 ? "/" : "·") + name +
                                                   (power == "1" ? ""
                                                    : bottom > 1 ? "^(" + power + ")"
                                                                 : "^" + power);
            product.latex +=
                " \\, " + latex_name(name) + (top == bottom ? "" : fmt::format("^{{{}{}}}", top < 0 ? "-" : "", power));
        }
        if (logs == 0) continue;
        product.text += fmt::format("·log2({}){}", name, logs > 1 ? "^2" : "");
        product.latex += fmt::format(" \\log_2{} {}", logs > 1 ? "^2" : "", latex_name(name));
    }
    product.text += divisors;
    return product;
}

}  // namespace

const std::vector<Factor>& law_factors() {
    static const std::vector<Factor> all = [] {
        std::vector<Factor> list{{0, 1, 0, 0}, {1, 1, 0, 1}, {-1, 1, 0, 2}, {0, 1, 1, 2}, {1, 1, 1, 2},
                                 {2, 1, 0, 3}, {1, 2, 0, 4}, {-1, 2, 0, 5}, {-1, 1, 1, 5}};
        for (int twelfths = -36; twelfths <= 48; ++twelfths) {
            const int common = std::gcd(twelfths, 12);
            const int bottom = 12 / common;
            if (bottom > 4 || (bottom > 2 && (twelfths < -12 || twelfths > 36))) continue;
            for (int logs = 0; logs <= 2; ++logs) {
                const Factor factor{twelfths / common, bottom, logs,
                                    (bottom == 1   ? 4.0
                                     : bottom == 2 ? 6.0
                                                   : 9.0) +
                                        (twelfths < 0 ? 2 : 0) + 2.0 * logs};
                const auto is_it = [&](const Factor& other) {
                    return std::tie(other.top, other.bottom, other.logs) ==
                           std::tie(factor.top, factor.bottom, factor.logs);
                };
                if (std::ranges::none_of(list, is_it)) list.push_back(factor);
            }
        }
        return list;
    }();
    return all;
}

double Law::at(std::span<const double> values) const {
    double sum = 0;
    for (std::size_t k = 0; k < terms.size(); ++k) {
        double product = coefficients[k];
        for (std::size_t input = 0; input < values.size(); ++input)
            product *= law_factors()[terms[k][input]].at(values[input]);
        sum += product;
    }
    return sum;
}

Formula Law::formula(const std::vector<std::string>& names) const {
    Formula sum;
    // What is taken away comes last.
    for (const bool is_negative : {false, true}) {
        for (std::size_t k = 0; k < terms.size(); ++k) {
            if ((coefficients[k] < 0) == is_negative) add_term(sum, coefficients[k], product_formula(terms[k], names));
        }
    }
    return sum;
}

}  // namespace isoscope
