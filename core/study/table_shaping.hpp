// From a table as it was saved to one with a row a run: filters, products of columns, wide tables made long, and which
// runs count. What is left out on the way is reported, never hidden.
#pragma once

#include "core/study/formats/data_table.hpp"
#include "core/study/time_column.hpp"
#include "core/study/wide_table.hpp"

namespace isoscope {

using Warnings = std::vector<std::string>;

/// As the user typed them, in the command line or the window. An empty one is guessed from the headings.
struct TableOptions {
    /// A column, or a product such as `ranks*threads`.
    std::string size;
    std::string procs;
    /// A column, or several joined by commas for a wide table.
    std::string time;
    /// What a wide table's headings are: `p`, `n`, `repeats` or `series`.
    std::string across;
    /// `none` says that the values are no times. Empty means the heading's unit, or else seconds.
    std::string time_unit;
    /// `point` or `comma`.
    std::string decimal;
    std::vector<std::string> where;
    /// The other columns that tell points apart.
    std::string parameters;
    std::string system;

    /// The flags of `isoscope-cli` that say the same, each after a space.
    std::string arguments() const;
};

/// The columns that have each part, if any has.
struct TableRoles {
    std::optional<std::size_t> size;
    std::optional<std::size_t> procs;
    std::optional<std::size_t> time;
};

/// Applies the options, and finds the roles.
TableRoles shape_table(DataTable& table, const TableOptions& options);

/// The column of that name, or of that product, which is then added.
std::size_t column_or_product(DataTable& table, const std::string& name, std::string_view purpose);

/// A column of a user's table that is measured, as a time is, or that only numbers the runs.
bool is_no_setting(const DataTable& table, std::size_t column);

/// For each row, why its run does not count: `failed`, `skipped`, `warmup` or `excluded`. Null if it does.
std::vector<const char*> run_outcomes(const DataTable& table);
void drop_failed_rows(DataTable& table, Warnings& warnings);
/// Unless all rows lack that value.
void drop_rows_without(DataTable& table, std::size_t column, Warnings& warnings);

}  // namespace isoscope
