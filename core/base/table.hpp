// Results as rows and columns, and the formats that they are written in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace isoscope {

/// std::monostate is null: a value that does not exist.
using Cell = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

struct Table {
    std::vector<std::string> columns;
    std::vector<std::vector<Cell>> rows;
    /// Facts about the whole table.
    std::vector<std::pair<std::string, Cell>> summary;

    /// The index of a column that the table has.
    std::ptrdiff_t column(std::string_view name) const;
};

/// Null unless finite. Whole values become integers, so that a size prints as 1024.
Cell number_cell(std::optional<double> value);
std::optional<double> number_in(const Cell& cell);
/// A number if the text is exactly how that number is written, and otherwise the text.
Cell typed_cell(std::string text);
/// Null for zero, which means that the count does not apply.
Cell count_cell(std::int64_t count);
/// Null if empty.
Cell text_cell(const std::string& text);

/// The named columns that the table has, in its own order.
Table select_columns(const Table& table, const std::vector<std::string>& names);

/// With every digit that a number has.
std::string exact_text(const Cell& cell);

/// Rounded for reading.
std::string display(const Cell& cell);

/// Aligned for a terminal. Columns that are null throughout are left out.
std::string to_text(const Table& table);
/// Text that a spreadsheet would run as a formula gets a leading apostrophe. The summary is left out.
std::string to_csv(const Table& table);
std::string to_csv_line(const std::vector<Cell>& cells);
std::string to_json(const Table& table);
/// A booktabs tabular.
std::string to_latex(const Table& table);

}  // namespace isoscope
