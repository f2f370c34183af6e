// What the pointer reads from a figure: the place, the value with its interval, and where the value came from.
#pragma once

#include "core/figure/figure.hpp"

namespace isoscope {

std::string read_out(const Figure& figure, const Trace& trace, const Datum& datum);
std::string read_out(const Figure& figure, const Marker& marker);
/// A node of the grid.
std::string read_out(const Figure& figure, std::size_t i, std::size_t j);

}  // namespace isoscope
