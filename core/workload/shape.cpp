#include "core/workload/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {

std::int64_t product(std::span<const std::int64_t> sides) {
    return std::accumulate(sides.begin(), sides.end(), std::int64_t{1}, std::multiplies());
}

Sides parse_shape(std::string_view text) {
    std::string rest = boost::replace_all_copy(lower(trim(text)), "×", "x");
    std::ranges::replace(rest, '*', 'x');
    for (const int power : {2, 3}) {
        if (const std::string mark = superscript(power); rest.ends_with(mark))
            rest = join(Names(power, rest.substr(0, rest.size() - mark.size())), "x");
    }
    const Names parts = split(rest, 'x');
    if (parts.size() > 3 || std::ranges::count(parts, "") > 0 || contains_any(rest, {":", ","}))
        throw InputError(fmt::format("shape '{}': give one to three sides, such as 96x160 or 512x512x512", text));
    Sides sides;
    double points = 1;
    for (const std::string& part : parts)
        points *= static_cast<double>(sides.emplace_back(parse_counts(part, "a side of the shape").front()));
    if (points > 0x1p53) throw InputError(fmt::format("shape '{}' has more points than the limit of 2^53", text));
    return sides;
}

std::string to_string(const Sides& sides, const char* between) {
    return fmt::format("{}", fmt::join(sides, between));
}

std::string format_shape(const Sides& sides) {
    const bool is_cube = sides.size() > 1 && std::ranges::count(sides, sides[0]) == std::ssize(sides);
    return is_cube ? std::to_string(sides[0]) + superscript(static_cast<int>(sides.size())) : to_string(sides, "×");
}

Sides proportions_of(const Sides& sides) {
    if (sides.size() < 2) return {};
    const std::int64_t common = std::reduce(sides.begin(), sides.end(), sides[0], std::gcd<std::int64_t, std::int64_t>);
    Sides proportions;
    for (const std::int64_t side : sides) proportions.push_back(side / common);
    return proportions;
}

double scale_of(const Sides& proportions, double n) {
    const double cells = n / static_cast<double>(product(proportions));
    const double root = proportions.size() == 3 ? std::cbrt(cells) : proportions.size() == 2 ? std::sqrt(cells) : cells;
    // The root of a whole cube must be whole.
    return std::abs(root - std::round(root)) < 1e-14 * root ? std::round(root) : root;
}

double points_at_scale(const Sides& proportions, double scale) {
    return static_cast<double>(product(proportions)) * std::pow(scale, std::max<std::size_t>(proportions.size(), 1));
}

std::string format_size(double n, const Sides& proportions) {
    if (proportions.empty() || !(n >= 1 && n < 0x1p100)) return format_size(n);
    Sides sides;
    for (const std::int64_t part : proportions)
        sides.push_back(std::llround(static_cast<double>(part) * scale_of(proportions, n)));
    return format_shape(sides);
}

}  // namespace isoscope
