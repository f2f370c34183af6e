// The unit of a table's times, wherever it is stated: in the heading, the title, a column of units or each cell.
#pragma once

#include "core/import/formats/data_table.hpp"

namespace isoscope {

inline const std::vector<std::string> time_units{"s", "ms", "us", "ns", "min", "h", "none"};

/// For a file whose format fixes the unit. Throws InputError if the user gave one.
void refuse_time_unit(const std::string& given_unit, const std::string& source);

/// From a title such as "Time (ms)", "times are in ms" or "unit: ms".
std::optional<double> unit_in_title(const DataTable& table);

/// Seconds in one unit of a column; empty if no unit is stated, or the user says that it holds no times.
std::optional<double> time_scale(const DataTable& table, std::size_t column, const std::string& given_unit);

/// The column that gives each row's unit of time.
std::optional<std::size_t> unit_column(const DataTable& table);

/// A time that carries its unit: `800 ms`, `2m0.5s`, `1:20:00` or `1-02:00:00`.
bool is_duration(const std::string& cell);

/// Rewrites a column in seconds, if its cells or a column of units say what they count.
void read_units_in_rows(DataTable& table, std::size_t column, const std::string& given_unit);

}  // namespace isoscope
