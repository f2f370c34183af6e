// Makes the pattern for a time that the user points at in a program's output.
#pragma once

#include <string>
#include <string_view>

namespace isoscope {

/// For the number that covers that byte of the line; empty if none does. The line's other numbers may change.
std::string pattern_for_number(std::string_view line, std::size_t place);

}  // namespace isoscope
