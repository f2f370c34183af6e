// A user's table: named columns of text, read as numbers on demand. Every error names the file, and the line if there
// is one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/origin.hpp"
#include "core/base/table.hpp"

namespace isoscope {

struct DataTable {
    struct Column {
        /// As written, with its unit: "Time [ms]".
        std::string heading;
        std::vector<std::string> cells;
    };

    std::string source;
    Origin origin = Origin::imported;
    std::vector<Column> columns;
    /// Each row's line in the file, or its point's number in a study.
    std::vector<std::size_t> lines;
    /// '.' or ',' when the user or the format has settled it; otherwise the numbers decide.
    char decimal = 0;
    char separator = ',';

    /// By heading, with or without its unit, in any letter case.
    std::optional<std::size_t> find(std::string_view name) const;
    /// The first of `names` that is there. Throws InputError, listing the columns, if none is.
    std::size_t require(const std::vector<std::string>& names, std::string_view purpose) const;

    /// NaN where a value is missing. Throws InputError for text, or a number that could be read in two ways.
    std::vector<double> numbers(std::size_t column) const;
    /// From the unit in the heading, as in "time (ms)" or "time_us"; empty if it names no unit of time.
    std::optional<double> seconds_per_unit(std::size_t column) const;
    /// What the heading has in brackets.
    std::string unit(std::size_t column) const;

    void keep_rows(const std::vector<bool>& keep);
    /// Keeps the rows that match `column=value`. Throws InputError if none does.
    void keep_where(std::string_view condition);

    /// "file, line 12"
    std::string place(std::size_t row) const;
};

/// With the columns that hold only numbers as numbers.
Table as_read(const DataTable& data);

/// Seconds in one of s, ms, us, ns, min or h.
std::optional<double> seconds_in(std::string_view unit);

}  // namespace isoscope
