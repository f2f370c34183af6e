// Finding a column by its heading, which may carry a unit.
#pragma once

#include "core/base/text.hpp"

namespace isoscope {

/// Seconds in one of s, ms, us, ns, min or h.
std::optional<double> seconds_in(std::string_view unit);
/// A heading's name and unit, in lower case.
std::pair<std::string, std::string> name_and_unit(std::string_view heading);
/// With or without its unit, in any letter case. Throws InputError if two columns of `source` have that name.
std::optional<std::size_t> find_column(const Names& headings, std::string_view name, const std::string& source);
/// Throws InputError, listing the columns, if there is none of that name.
std::size_t require_column(const Names& headings, std::string_view name, const std::string& source,
                           std::string_view purpose);

}  // namespace isoscope
