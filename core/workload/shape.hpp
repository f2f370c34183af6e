// The sides of an array of one to three dimensions. The last side is the one along which points are neighbours.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace isoscope {

using Sides = std::vector<std::int64_t>;

std::int64_t product(std::span<const std::int64_t> sides);

/// Reads 96x160, 96×160 or 512³. A side may be a power, such as 2^9. Throws InputError.
Sides parse_shape(std::string_view text);
/// "96x160", which parse_shape reads.
std::string to_string(const Sides& sides, const char* between = "x");
/// For people: "96×160", or "512³".
std::string format_shape(const Sides& sides);

/// The smallest whole sides in the same ratio: 3 and 5 for 96×160. One dimension has none.
Sides proportions_of(const Sides& sides);
/// How many times its proportions a shape of n points is. A cube's is its side.
double scale_of(const Sides& proportions, double n);
double points_at_scale(const Sides& proportions, double scale);
/// The size of n points as a shape in those proportions, with its sides rounded.
std::string format_size(double n, const Sides& proportions);

}  // namespace isoscope
