#include "core/model/fit/input_space.hpp"

#include <algorithm>

namespace isoscope {

InputSpace::InputSpace(const Observations& points) : InputSpace(points, points.all_rows()) {}

InputSpace::InputSpace(const Observations& points, const std::vector<std::size_t>& rows) {
    for (std::size_t input = 0; input < points.names.size(); ++input) {
        const auto levels = points.levels(input);
        scales_.push_back({points.is_category(input), !points.is_category(input) && levels.front() > 0, levels.front(),
                           levels.back()});
    }
    for (const std::size_t row : rows) {
        for (std::size_t input = 0; input < scales_.size(); ++input)
            positions_.push_back(position(input, points.inputs[row][input]));
    }
}

double InputSpace::position(std::size_t input, double value) const {
    const auto& [is_category, is_log, low, high] = scales_[input];
    if (is_category) return value;
    // An input that never varied has no range: any other value of it is a whole range away.
    if (low == high) return value == low ? 0 : 2;
    return is_log ? std::log(std::max(value / low, 1e-9)) / std::log(high / low) : (value - low) / (high - low);
}

std::vector<InputSpace::Neighbour> InputSpace::neighbours(std::span<const double> values, std::size_t count) const {
    const std::size_t inputs = scales_.size();
    std::vector<double> here;
    for (std::size_t input = 0; input < inputs; ++input) here.push_back(position(input, values[input]));
    std::vector<Neighbour> nearest;
    for (std::size_t row = 0; row * inputs < positions_.size(); ++row) {
        double square = 0;
        for (std::size_t input = 0; input < inputs; ++input) {
            const double gap = positions_[row * inputs + input] - here[input];
            square += scales_[input].is_category ? (gap != 0 ? 1 : 0) : gap * gap;
        }
        if (nearest.size() == count && square >= nearest.back().distance) continue;
        nearest.insert(std::ranges::upper_bound(nearest, square, {}, &Neighbour::distance), {square, row});
        if (nearest.size() > count) nearest.pop_back();
    }
    for (Neighbour& neighbour : nearest) neighbour.distance = std::sqrt(neighbour.distance);
    return nearest;
}

double InputSpace::excess(std::span<const double> values) const {
    double square = 0;
    for (std::size_t input = 0; input < scales_.size(); ++input) {
        const double at = position(input, values[input]);
        if (!scales_[input].is_category) square += std::pow(std::max({0.0, at - 1 - 1e-12, -at - 1e-12}), 2);
    }
    return std::sqrt(square);
}

}  // namespace isoscope
