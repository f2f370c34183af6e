#include "core/model/fit/observations.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/latex.hpp"
#include "core/base/statistics.hpp"
#include "core/base/text.hpp"

namespace isoscope {

std::vector<double> Observations::levels(std::size_t input) const {
    std::vector<double> values;
    for (const auto& row : inputs) values.push_back(row[input]);
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

std::vector<std::size_t> Observations::all_rows() const {
    std::vector<std::size_t> all(size());
    std::iota(all.begin(), all.end(), 0);
    return all;
}

Observations Observations::rows(const std::vector<std::size_t>& chosen) const {
    Observations part{.names = names, .categories = categories};
    for (const std::size_t row : chosen) {
        part.inputs.push_back(inputs[row]);
        part.targets.push_back(targets[row]);
        if (!groups.empty()) part.groups.push_back(groups[row]);
    }
    return part;
}

Observations Observations::sample(std::size_t most) const {
    if (size() <= most) return *this;
    auto chosen = shuffled(size());
    chosen.resize(most);
    std::ranges::sort(chosen);
    return rows(chosen);
}

std::vector<std::size_t> shuffled(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    // std::shuffle differs between libraries.
    std::mt19937_64 random(count);
    for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[random() % i]);
    return order;
}

Observations distinct_points(const Observations& data, std::size_t least) {
    auto order = data.all_rows();
    const auto key = [&](std::size_t row) {
        return std::pair<const std::vector<double>&, int>(data.inputs[row], data.groups.empty() ? 0 : data.groups[row]);
    };
    std::ranges::sort(order, {}, key);
    std::vector<std::size_t> firsts;
    std::vector<double> medians;
    for (auto first = order.begin(), end = first; first != order.end(); first = end) {
        std::vector<double> repeats;
        for (; end != order.end() && key(*end) == key(*first); ++end) repeats.push_back(data.targets[*end]);
        firsts.push_back(*first);
        medians.push_back(median(std::move(repeats)));
    }
    if (firsts.size() < least) {
        throw InputError(fmt::format("a fit needs {} different values of {}, and there {}", least,
                                     join(data.names, " and "),
                                     firsts.size() == 1 ? "is 1" : fmt::format("are {}", firsts.size())));
    }
    Observations points = data.rows(firsts);
    points.targets = std::move(medians);
    return points;
}

std::string latex_name(const std::string& name) {
    return fmt::format("\\mathit{{{}}}", latex_text(name));
}

void add_term(Formula& sum, double coefficient, const Formula& factors) {
    const bool is_first = sum.text.empty();
    const char* sign = coefficient < 0 ? (is_first ? "-" : " - ") : (is_first ? "" : " + ");
    const std::string digits = fmt::format("{:.6g}", std::abs(coefficient));
    sum.text += sign + digits + factors.text;
    sum.latex += sign + latex_number(digits) + factors.latex;
}

}  // namespace isoscope
