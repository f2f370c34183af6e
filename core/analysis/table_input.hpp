// From a user's table to the numbers that an analysis takes. What is left out on the way is reported, never hidden.
#pragma once

#include "core/analysis/measured_scaling.hpp"
#include "core/model/polynomial.hpp"
#include "core/study/formats/data_table.hpp"

namespace isoscope {

using Warnings = std::vector<std::string>;

/// A study's usable points, with the columns that `show` prints.
DataTable study_table(const Snapshot& snapshot, const std::string& source);

/// Keeps the points that match each `column=value`.
void keep_where(Snapshot& snapshot, const std::vector<std::string>& conditions, const std::string& source);

/// Drops the rows that a `status` or `excluded` column marks as not to be used.
void drop_failed_rows(DataTable& table, Warnings& warnings);

struct ScalingColumns {
    /// Empty means the usual names.
    std::string size;
    std::string procs;
    std::string time;
    /// Empty means the unit in the heading, or else seconds.
    std::string time_unit;
};

/// Rows with the same size and p are repeats. Throws InputError if they are plainly different experiments.
std::vector<Timing> read_timings(const DataTable& table, const ScalingColumns& columns, Warnings& warnings);

struct FitGroup {
    /// Its value in each of the `by` columns.
    std::vector<std::string> key;
    Observations data;
};

/// In order of first appearance. Targets stay in the table's own unit.
std::vector<FitGroup> read_groups(const DataTable& table, const std::string& target,
                                  const std::vector<std::string>& inputs, const std::vector<std::string>& by,
                                  Warnings& warnings);

/// The columns that are known to be settings, such as `device`, which vary in a table and are not among `used`.
std::vector<std::string> varying_settings(const DataTable& table, const std::vector<std::string>& used);

}  // namespace isoscope
