// Tables with a column of times for each p, size, repeat or series, and how they get a row a run.
#pragma once

#include "core/import/import_plan.hpp"

namespace isoscope {

inline const std::vector<std::string> wide_kinds{"p", "n", "repeats", "series"};

/// The headings that differ only in a number. Throws InputError if several sets of them could be the times.
Columns numbered_columns(const DataTable& table);

/// Replaces the columns with one of their headings, unless they are repeats, and a last one of times. An empty `across`
/// is guessed. If the columns were guessed too, others that may hold times are refused or noted.
void make_long(DataTable& table, Columns wide, std::string across, const std::string& time_unit, bool is_guess);

}  // namespace isoscope
