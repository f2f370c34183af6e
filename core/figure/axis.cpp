#include "core/figure/axis.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

std::vector<double> even_values(Span range, int wanted) {
    const double rough = (range.high - range.low) / wanted;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2.5 * decade ? 5 : rough > 1.2 * decade ? 2 : 1);
    const double first = std::ceil(range.low / step - 1e-9);
    std::vector<double> values;
    for (int i = 0; i <= 2 * wanted && (first + i) * step <= range.high + 1e-9 * step; ++i)
        values.push_back((first + i) * step);
    return values;
}

/// Leaves out the marks that would crowd the one before them, but never the last.
std::vector<Tick> spaced(std::vector<Tick> marks, const Axis& axis, double least_gap) {
    std::ranges::sort(marks, {}, &Tick::value);
    std::vector<Tick> kept;
    for (const Tick& mark : marks) {
        const bool has_room = kept.empty() || axis.position(mark.value) - axis.position(kept.back().value) >= least_gap;
        if (!has_room && &mark == &marks.back()) kept.pop_back();
        if (has_room || &mark == &marks.back()) kept.push_back(mark);
    }
    return kept;
}

std::vector<double> power_values(Span range, int wanted, double base) {
    const double low = std::log(range.low) / std::log(base);
    const double high = std::log(range.high) / std::log(base);
    const int stride = std::max(1, static_cast<int>(std::ceil((high - low) / wanted)));
    const bool subdivide = base == 10 && 2.5 * (high - low) <= wanted + 1;
    std::vector<double> values;
    for (int power = static_cast<int>(std::floor(low / stride)) * stride; power <= high + 1e-9; power += stride) {
        for (const double factor : subdivide ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
            const double value = factor * std::pow(base, power);
            if (value >= range.low * (1 - 1e-9) && value <= range.high * (1 + 1e-9)) values.push_back(value);
        }
    }
    return values;
}

}  // namespace

std::string Axis::format(double value) const {
    if (unit == Unit::seconds) return format_seconds(value);
    return unit == Unit::count ? format_size(value, proportions) : fmt::format("{:.4g}", value + 0.0);
}

Span Axis::range(Span data, double padding) const {
    if (zoom && (!log || zoom->low > 0)) return *zoom;
    for (const double value : {at_least.low, at_least.high}) {
        if (std::isfinite(value) && (!log || value > 0)) data.include(value);
    }
    if (data.empty()) data = {1, 2};
    const double low = position(data.low);
    const double high = position(data.high);
    const double room = high - low > 1e-9 * std::abs(high) ? padding * (high - low)
                        : log || high == 0                 ? 0.5
                                                           : 0.1 * std::abs(high);
    return {!log && low == 0 && high > 0 ? 0 : value_at(low - room), value_at(high + room)};
}

std::vector<Tick> Axis::ticks(Span range, int wanted) const {
    std::vector<Tick> result;
    if (!std::isfinite(position(range.high) - position(range.low)) || !(range.low < range.high)) return result;
    std::ranges::copy_if(marks, std::back_inserter(result), [&](const Tick& mark) {
        return mark.value >= range.low * (1 - 1e-9) && mark.value <= range.high * (1 + 1e-9);
    });
    if (!result.empty())
        return spaced(std::move(result), *this,
                      (position(range.high) - position(range.low)) / (2.2 * std::max(wanted, 2)));
    if (!proportions.empty() && log) {
        // The sides are round, and not the points.
        const Axis scales{.unit = Unit::count, .log = true};
        for (const Tick& scale :
             scales.ticks({scale_of(proportions, range.low), scale_of(proportions, range.high)}, wanted)) {
            const double points = points_at_scale(proportions, scale.value);
            if (scale.value == std::floor(scale.value)) result.push_back({points, format(points)});
        }
        if (result.size() >= 2) return result;
        result.clear();
    }
    wanted = std::max(wanted, 3);
    std::vector<double> values;
    // A long stride can leave too few powers in the range.
    for (int asked = wanted; log && values.size() < 3 && asked <= 2 * wanted; ++asked)
        values = power_values(range, asked, unit == Unit::count ? 2 : 10);
    const bool powers = values.size() >= 3;
    for (int asked = wanted; !powers && asked <= 2 * wanted && (asked == wanted || values.size() < 3); ++asked)
        values = even_values(range, asked);
    // Three digits make a logarithmic axis write 5e+05, and not 500000, beside 1e+06.
    const int digits = powers && range.high >= 1e6 ? 3 : 6;
    for (const double value : values) {
        // Powers of two are written alike all along an axis that reaches large ones.
        const bool raised = powers && unit == Unit::count && range.high > 2000;
        const bool rounded = unit == Unit::seconds && range.high > 1.05 * range.low;
        result.push_back({value, raised    ? "2" + superscript(static_cast<int>(std::lround(std::log2(value))))
                                 : rounded ? format(value)
                                           : fmt::format("{:.{}g}", value + 0.0, digits)});
    }
    return result;
}

}  // namespace isoscope
