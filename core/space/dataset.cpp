#include "core/space/dataset.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/space/column_formula.hpp"

namespace isoscope {

bool Dataset::Column::varies() const {
    return std::ranges::adjacent_find(cells, std::not_equal_to{}) != cells.end();
}

bool Dataset::Column::is_numeric() const {
    return std::ranges::any_of(cells, [](const Cell& cell) { return number_in(cell).has_value(); }) &&
           std::ranges::all_of(cells, [](const Cell& cell) { return cell == Cell{} || number_in(cell); });
}

Names Dataset::names() const {
    Names all;
    for (const Column& column : columns) all.push_back(column.name);
    return all;
}

const Dataset::Column* Dataset::find(std::string_view name) const {
    const auto found = find_column(names(), name, source);
    return found ? &columns[*found] : nullptr;
}

const Dataset::Column& Dataset::at(std::string_view name, std::string_view purpose) const {
    return columns[require_column(names(), name, source, purpose)];
}

std::vector<double> Dataset::evaluate(const std::string& formula, std::string_view purpose) const {
    return ColumnFormula(formula, names(), source, purpose)
        .evaluate([this](std::size_t column) { return numbers(columns[column]); }, lines.size());
}

void Dataset::add_formula(const std::string& formula, std::string_view purpose) {
    if (formula.empty() || find(formula) != nullptr) return;
    Column column{formula};
    std::ranges::transform(evaluate(formula, purpose), std::back_inserter(column.cells), number_cell);
    columns.push_back(std::move(column));
}

std::vector<double> Dataset::numbers(const Column& column) const {
    std::vector<double> values;
    for (const Cell& cell : column.cells) {
        if (cell != Cell{} && !number_in(cell))
            throw InputError(fmt::format("{}: '{:.40}' in column '{}' is not a number", place(values.size()),
                                         display(cell), column.name));
        values.push_back(number_in(cell).value_or(NAN));
    }
    return values;
}

std::string Dataset::place(std::size_t row) const {
    return fmt::format("{}, point {}", source, lines.at(row));
}

}  // namespace isoscope
