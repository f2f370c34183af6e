// From a table's cells to an import plan, which gives every column one role. The headings propose a plan, and the
// numbers must agree with it. What stays in doubt becomes one question, never a guess.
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
    /// Of a spreadsheet: a sheet's name or number.
    std::string sheet = {};
    /// The times are read as weak scaling, so the size may grow with the processors.
    bool is_weak = false;
    /// For a fit: the columns, or formulas, that it names. The target then stays in the table's own unit.
    std::optional<Names> fitted = {};
    /// The fit names its inputs, so no column need be the size or the processors.
    bool has_inputs = false;

    Filter conditions() const;
    /// The flags of `isoscope-cli` that say the same, each after a space.
    std::string arguments() const;
};

using Columns = std::vector<std::size_t>;

/// A test that a plan fails, and the other readings that may pass it.
struct Doubt {
    Columns columns;
    std::string why;
    /// The numbers are only odd, so it is a question only if another reading passes all the tests.
    bool is_hint = false;
    Names sizes = {}, procs = {}, times = {}, rates = {};
    /// Conditions that leave the rows in doubt out.
    Names where = {};
    /// Whether its columns may be ignored, or may tell series apart; and whether the table may be of weak scaling.
    bool may_ignore = false, may_separate = false, may_be_weak = false;
};

struct ImportPlan {
    /// With a row for each run, and only the rows that `--where` keeps.
    DataTable table;
    /// For each of its columns.
    std::vector<Role> roles;
    std::vector<Meaning> meanings;
    /// The parameters that tell series apart, and those that only change together with the processors.
    Columns separating, following;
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

    /// The headings of a wide table's columns of times.
    Names wide;
    std::vector<Doubt> doubts;
    /// The headings of the file's own speedup and efficiency, where the plan gives the same.
    Names reproduced;
    /// What must be settled before the plan can be applied, and the columns that it is about.
    std::string question;
    Columns doubtful;
    /// The complete options of the readings that the question offers.
    std::vector<TableOptions> readings;

    /// The first column that has a role.
    std::optional<std::size_t> column_of(Role role) const;
    /// Leaves those columns out, and states the parameters that remain.
    void ignore(const Columns& columns);
    const std::string& heading(std::size_t column) const { return table.columns[column].heading; }
    /// "'a' and 'b'"
    std::string quoted(const Columns& columns) const;
};

/// Throws InputError for an option that makes no sense, or a unit or a number that could be read in two ways.
ImportPlan plan_import(DataTable table, const TableOptions& options);
/// The first half of that: what the options and the headings say, untested.
ImportPlan propose_plan(DataTable table, const TableOptions& options);

/// A column's heading or a formula, times another.
std::string product_of(const std::string& first, const std::string& second);

}  // namespace isoscope
