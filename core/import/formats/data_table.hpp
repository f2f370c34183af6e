// A user's table: named columns of text, read as numbers on demand. Every error names the file, and the line if there
// is one.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/origin.hpp"
#include "core/base/table.hpp"
#include "core/import/heading_words.hpp"
#include "core/space/filter.hpp"
#include "core/space/heading.hpp"

namespace isoscope {

inline constexpr std::size_t max_table_bytes = 256 << 20;
inline constexpr std::size_t max_table_columns = 1000;
inline constexpr std::size_t max_table_cells = 20'000'000;

struct DataTable {
    struct Column {
        /// As written, with its unit: "Time [ms]".
        std::string heading;
        std::vector<std::string> cells;
        /// What its format, or the making of a wide table long, has settled.
        Role role = Role::unknown;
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
    /// Of several files that were joined: the row at which each starts.
    std::map<std::size_t, std::string> later_sources = {};
    /// A format's parameter that is the size, unless a heading says that another is.
    std::string size_column = {};
    /// Another program wrote it, so its numbers have decimal points, and its columns are no wide table's.
    bool is_formatted = false;
    /// Its format gives the unit of time, so the user cannot.
    bool knows_unit = false;
    /// Without one, its columns are called column1, column2 and so on.
    bool has_header = true;
    /// What stands above the header, which may name the unit of time.
    std::string title = {};
    /// What reading passed over that might have been data.
    std::vector<std::string> notes = {};

    /// By heading, with or without its unit, in any letter case.
    std::optional<std::size_t> find(std::string_view name) const { return find_column(headings(), name, source); }
    Names headings() const;
    /// Throws InputError, listing the columns, if there is none.
    std::size_t require(std::string_view name, std::string_view purpose) const {
        return require_column(headings(), name, source, purpose);
    }

    /// NaN for a cell that is no number. Throws InputError for a number that could be read in two ways.
    std::vector<double> numbers(std::size_t column) const;
    /// Whether most of its first cells that are not missing are numbers.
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
    /// Adds the rows of another file with the same headings.
    void append(DataTable other);
    /// A copy with only those rows, which rise.
    DataTable some_rows(const std::vector<std::size_t>& rows) const;
    void keep_rows(const std::vector<bool>& keep);
    /// Throws InputError if no row is left.
    void keep_where(const Condition& condition);

    const std::string& source_of_row(std::size_t row) const;
    /// "file, line 12"
    std::string place(std::size_t row) const;
};

/// With the columns that hold only numbers as numbers.
Table as_read(const DataTable& data);

}  // namespace isoscope
