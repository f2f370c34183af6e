// A user's table: named columns of text, read as numbers on demand. Every error names the file, and the line if there
// is one.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/origin.hpp"
#include "core/base/table.hpp"

namespace isoscope {

inline constexpr std::size_t max_table_bytes = 256 << 20;
inline constexpr std::size_t max_table_columns = 1000;
inline constexpr std::size_t max_table_cells = 20'000'000;

struct DataTable {
    struct Column {
        /// As written, with its unit: "Time [ms]".
        std::string heading;
        std::vector<std::string> cells;
        /// It is known to tell points apart.
        bool is_setting = false;
        /// We made it, with decimal points and in seconds.
        bool is_ours = false;
    };

    std::string source;
    Origin origin = Origin::imported;
    std::vector<Column> columns;
    /// Each row's line in the file, or its point's number in a study.
    std::vector<std::size_t> lines;
    /// '.' or ',' when the user or the format has settled it; otherwise the numbers decide.
    char decimal = 0;
    char separator = ',';
    /// What `lines` counts.
    std::string row_word = "line";
    /// Its format, or a study, says which columns are settings, and may say which is the size.
    bool knows_settings = false;
    std::string size_column = {};
    /// Its format gives the unit of time, so the user cannot.
    bool knows_unit = false;
    /// What stands above the header, which may name the unit of time.
    std::string title = {};
    /// What reading passed over that might have been data.
    std::vector<std::string> notes = {};

    /// By heading, with or without its unit, in any letter case.
    std::optional<std::size_t> find(std::string_view name) const;
    std::optional<std::size_t> find_any(const std::vector<std::string>& names) const;
    /// The first of `names` that is there. Throws InputError, listing the columns, if none is.
    std::size_t require(const std::vector<std::string>& names, std::string_view purpose) const;

    /// NaN where a value is missing. Throws InputError for text, or a number that could be read in two ways.
    std::vector<double> numbers(std::size_t column, const std::function<bool(std::size_t row)>& is_ignored = {}) const;
    /// It has a number, and no text.
    bool is_numeric(std::size_t column) const;
    bool varies(std::size_t column) const;
    /// In lower case, and without its unit.
    std::string bare_name(std::size_t column) const;
    /// From the unit in the heading, as in "time (ms)" or "time_us"; empty if it names no unit of time.
    std::optional<double> seconds_per_unit(std::size_t column) const;
    /// What the heading has in brackets.
    std::string unit(std::size_t column) const;

    /// From `point` or `comma`; an empty word, or a format that has its own, changes nothing.
    void set_decimal_mark(const std::string& word);
    void keep_rows(const std::vector<bool>& keep);
    /// Keeps the rows that match `column=value`, or the same with !=, <, <=, > or >=. Throws InputError if none does.
    void keep_where(std::string_view condition);

    /// "file, line 12"
    std::string place(std::size_t row) const;
};

/// With the columns that hold only numbers as numbers.
Table as_read(const DataTable& data);

/// Seconds in one of s, ms, us, ns, min or h.
std::optional<double> seconds_in(std::string_view unit);

}  // namespace isoscope
