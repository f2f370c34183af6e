// From a table's cells to an import plan, which gives every column one role. What the file leaves in doubt becomes a
// question, never a guess.
#pragma once

#include "core/import/formats/data_table.hpp"

namespace isoscope {

/// As the user typed them, in the command line or the window. An empty one is taken from the headings.
struct TableOptions {
    /// Each is a column, or a formula over columns. The size and the processors may be `none`.
    std::string size;
    std::string procs;
    /// The time may also be a wide table's columns, joined by commas.
    std::string time;
    /// A column whose inverse stands for the time.
    std::string rate;
    /// What a wide table's headings are: `p`, `n`, `repeats` or `series`.
    std::string across;
    /// `none` says that the values are no times.
    std::string time_unit;
    /// `point` or `comma`.
    std::string decimal;
    std::vector<std::string> where;
    /// The other columns that tell points apart, or `none`. Those that it leaves out are ignored.
    std::string parameters;
    /// Rows that differ only in these columns are repeats.
    std::string ignore;
    std::string system;
    /// For a fit: the columns, or formulas, that it names. The target then stays in the table's own unit.
    std::optional<Names> fitted = {};
    /// The fit names its inputs, so no column need be the size or the processors.
    bool has_inputs = false;

    Filter conditions() const;
    /// The flags of `isoscope-cli` that say the same, each after a space.
    std::string arguments() const;
};

struct ImportPlan {
    /// With a row for each run, and only the rows that `--where` keeps.
    DataTable table;
    /// For each of its columns.
    std::vector<Role> roles;
    /// The options that state the whole plan.
    TableOptions stated;

    /// For each row: NaN where it has none, and why the file says that the run does not count, or null.
    std::vector<double> sizes, processors, times;
    std::vector<const char*> outcomes;
    /// Empty if the table states no unit.
    std::optional<double> seconds_per_unit;
    /// The columns that the size and the processors are made of, which are kept under their own names.
    std::vector<std::size_t> axis_columns;
    /// The system, unless an option or a column names one.
    std::string usual_system;
    /// `isoscope-cli show` wrote the table.
    bool is_ours = false;

    /// What must be settled before the plan can be applied, and the columns that it is about.
    std::string question;
    std::vector<std::size_t> doubtful;

    /// The first column that has a role.
    std::optional<std::size_t> column_of(Role role) const;
};

/// Throws InputError for an option that makes no sense, or a unit or a number that could be read in two ways.
ImportPlan plan_import(DataTable table, const TableOptions& options);

}  // namespace isoscope
