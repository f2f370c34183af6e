// The rows of a table in text, one at a time, without those that are blank or only draw the table.
#pragma once

#include <csv.h>

#include "core/import/formats/data_table.hpp"

namespace isoscope {

inline constexpr char one_column = '\0';
inline constexpr std::size_t max_row_bytes = 1 << 20;

class TextRows {
public:
    /// Cells from `width` on are notes beside the table, and are left out.
    TextRows(std::string_view text, char separator, std::size_t width = SIZE_MAX);
    TextRows(const TextRows&) = delete;
    TextRows& operator=(const TextRows&) = delete;
    ~TextRows() { csv_free(&parser_); }

    bool next();

    Names cells;
    std::size_t line = 0;
    bool is_comment = false;
    bool quote_left_open = false;

private:
    std::string_view take_line();
    /// Returns whether the row is complete, as it is unless a quoted cell runs on.
    bool feed(std::string text);
    void add(std::string_view cell);
    void read_row();

    csv_parser parser_{};
    std::string_view rest_;
    char separator_;
    std::size_t width_;
    std::size_t lines_taken_ = 0;
    bool complete_ = false;
    bool numbered_names_ = true;
};

/// With bars and dashes in place of the characters that draw boxes; empty if it has none.
std::string without_box_drawing(std::string_view text);
/// Where notes beside a table start: at a blank column beyond which only some rows go on.
std::size_t width_before_notes(std::string_view text, char separator);
/// The number in a cell such as `80.0 ± 0.5`, `1.6x` or `95%`, with any unit. Other cells stay as they are.
void strip_number(std::string& cell);

}  // namespace isoscope
