// Reads a sheet of an xlsx or ods file as a table.
#pragma once

#include "core/import/formats/data_table.hpp"

namespace isoscope {

/// `sheet` is a name or a number from 1. If it is empty, only one sheet may hold a table.
DataTable parse_spreadsheet(std::string_view bytes, const std::string& source, const std::string& sheet);

}  // namespace isoscope
