// Reads a UTF-8 table whose cells are separated by commas, semicolons, tabs, bars or spaces. The header is the line of
// names that the numbers follow; titles above it, comments (#) and blank rows are passed over.
#pragma once

#include <filesystem>

#include "core/study/formats/data_table.hpp"

namespace isoscope {

inline constexpr std::size_t max_table_bytes = 256 << 20;
inline constexpr std::size_t max_table_columns = 1000;
inline constexpr std::size_t max_table_cells = 20'000'000;

DataTable read_delimited(const std::filesystem::path& path);
DataTable parse_delimited(std::string_view text, const std::string& source);

}  // namespace isoscope
