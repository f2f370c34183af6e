// What the numbers of a table's columns say of each other, and so which columns could take a role.
#pragma once

#include "core/import/import_plan.hpp"

namespace isoscope {

/// Whether the values are neither whole, nor round, nor multiples of the least, as settings would be.
bool has_odd_fractions(const std::vector<double>& values);
/// A column's values if all are whole numbers from 1 up, and otherwise none.
std::vector<double> counts_in(const DataTable& table, std::size_t column);
/// The column that `factor` must be multiplied by to give `total` in every row.
std::optional<std::size_t> cofactor(const DataTable& table, const std::vector<double>& total, std::size_t factor);
/// A free column of processors that is the product of another such column and a third, as cores are of ranks and
/// threads.
std::optional<std::size_t> total_of_processors(const ImportPlan& plan);

/// Beside a known count of processors, a column with an unknown heading must start small to be a further one.
bool may_count_processors(const ImportPlan& plan, std::size_t column);
/// Each of those columns that holds counts, and the products of two of which neither includes the other.
Names counts_among(const ImportPlan& plan, const Columns& columns);
/// Lets the doubt try any column of counts for the processors, or any other of numbers for the time.
void allow_any_processors(const ImportPlan& plan, Doubt& doubt);
void allow_any_time(const ImportPlan& plan, Doubt& doubt);

}  // namespace isoscope
