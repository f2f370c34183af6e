// Reads a UTF-8 table whose cells are separated by commas, semicolons, tabs, bars or spaces. The header is the line of
// names that the numbers follow; titles above it, comments (#) and blank rows are passed over. With no such
// line, the columns go by number.
#pragma once

#include "core/import/formats/data_table.hpp"

namespace isoscope {

DataTable parse_delimited(std::string_view text, const std::string& source);

}  // namespace isoscope
