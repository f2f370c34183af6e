// A file that a command reads: a study, another program's results, or a user's table.
#pragma once

#include <CLI/CLI.hpp>

#include "core/analysis/family.hpp"
#include "core/analysis/link_costs.hpp"
#include "core/study/import.hpp"

namespace isoscope {

struct InputPoints {
    Snapshot snapshot;
    /// By a point's id.
    std::function<std::vector<Sample>(std::int64_t)> samples;
    /// Which of a table's columns has which part.
    std::string roles = {};
};

struct Input {
    DataTable table;
    /// Of a user's table.
    TableRoles roles = {};
    /// Of any other file.
    std::optional<InputPoints> points = {};
};

struct InputFile {
    std::string path;
    Selection selection;
    TableOptions options;

    void add_options(CLI::App& app);
    /// Narrowed by the options. With `or_table`, a table that has no times comes back as a table.
    Input read_points(Warnings& warnings, bool or_table = false) const;
    /// A user's table stays one, shaped and without its failed runs. Any other file gives its points, and their table.
    Input read_for_analysis(Warnings& warnings) const;

private:
    InputPoints narrowed(InputPoints points, bool applies_conditions) const;
    InputPoints of_table(DataTable table, TableOptions roles, Warnings& warnings) const;
    /// Empty for a table of any format, which is then in `table`.
    std::optional<InputPoints> stored_points(DataTable& table) const;
};

void add_selection_options(CLI::App& app, Selection& selection);
void add_row_options(CLI::App& app, TableOptions& options);
void add_role_options(CLI::App& app, TableOptions& options, bool with_parameters);
Snapshot read_study(const std::string& path, const Selection& selection);
/// From OSU results, or from studies that have those or exchanges. `system` chooses among a study's.
LinkCosts read_link_costs(const std::vector<std::string>& paths, const std::string& system, Precision precision);

void warn(const Warnings& warnings);
void warn_of(const Family& family);

}  // namespace isoscope
