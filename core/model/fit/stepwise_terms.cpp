#include "core/model/fit/stepwise_terms.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/base/latex.hpp"

namespace isoscope {

double Basis::at(std::span<const double> values) const {
    const double x = values[input];
    if (shape == Shape::category) return x == value ? 1 : 0;
    if (shape == Shape::power || shape == Shape::log_power)
        return std::pow(shape == Shape::power ? x : std::log2(x), value);
    const double past = in_logs ? std::log2(x / value) : x - value;
    return std::max(shape == Shape::rising_hinge ? past : -past, 0.0);
}

Formula Basis::formula(const Observations& points) const {
    const std::string& name = points.names[input];
    const std::string latex = latex_name(name);
    if (shape == Shape::category) {
        const std::string& category = points.categories[input][static_cast<std::size_t>(value)];
        return {fmt::format("[{} = {}]", name, category),
                fmt::format("[{} = \\text{{{}}}]", latex, latex_text(category))};
    }
    const std::string number = fmt::format("{:.10g}", value);
    const Formula raised = value == 1 ? Formula{} : Formula{"^" + number, "^{" + number + "}"};
    if (shape == Shape::power) return {name + raised.text, latex + raised.latex};
    if (shape == Shape::log_power) return {"log2(" + name + ")" + raised.text, "\\log_2" + raised.latex + " " + latex};
    const auto hinge = [&](std::string from, std::string knot, const char* logarithm) {
        if (shape == Shape::falling_hinge) std::swap(from, knot);
        return in_logs ? fmt::format("max(0, {}({}/{}))", logarithm, from, knot)
                       : fmt::format("max(0, {} - {})", from, knot.starts_with('-') ? "(" + knot + ")" : knot);
    };
    return {hinge(name, number, "log2"), "\\" + hinge(latex, latex_number(number), "\\log_2")};
}

double Basis::cost(bool target_in_logs) const {
    if (shape == Shape::category) return 0;
    if (shape == Shape::rising_hinge || shape == Shape::falling_hinge) return 4;
    // In a logarithm's formula a power of an input is an exponential, which extrapolates wildly.
    return (value == 1 ? 0 : 2) + ((shape == Shape::log_power) == target_in_logs ? 0 : 2);
}

std::vector<Basis> bases_of(const Observations& points, std::size_t input) {
    using Shape = Basis::Shape;
    constexpr std::size_t most_knots = 7;
    const auto levels = points.levels(input);
    std::vector<Basis> bases;
    if (points.is_category(input)) {
        for (const double level : levels) bases.push_back({input, Shape::category, level});
        return bases;
    }
    const bool is_positive = levels.front() > 0;
    bases.push_back({input});
    if (is_positive) bases.push_back({input, Shape::log_power});
    if (levels.size() < 3) return bases;
    bases.push_back({input, Shape::power, 2});
    if (is_positive)
        bases.insert(bases.end(),
                     {{input, Shape::power, -1}, {input, Shape::power, 0.5}, {input, Shape::log_power, 2}});
    std::set<std::size_t> knots;
    for (std::size_t k = 1; k <= most_knots; ++k)
        knots.insert(std::clamp<std::size_t>(k * levels.size() / (most_knots + 1), 1, levels.size() - 2));
    for (const std::size_t knot : knots) {
        for (const Shape shape : {Shape::rising_hinge, Shape::falling_hinge})
            bases.push_back({input, shape, levels[knot], is_positive});
    }
    return bases;
}

}  // namespace isoscope
