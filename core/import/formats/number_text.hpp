// Numbers as people write them in tables: either decimal mark, digits in groups of three, Fortran's exponents.
#pragma once

#include <optional>
#include <string_view>

namespace isoscope {

/// `decimal` is '.' or ','; the other one may group thousands.
std::optional<double> read_number(std::string_view text, char decimal);

bool could_be_number(std::string_view text);

/// Empty, or one of the usual words for no value: NA, NaN, null, a dash.
bool is_missing(std::string_view text);

}  // namespace isoscope
