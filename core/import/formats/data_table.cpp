#include "core/import/formats/data_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/import/heading_words.hpp"

namespace isoscope {
namespace {

/// Which decimal marks some cell can only be read with.
struct Evidence {
    bool point = false;
    bool comma = false;

    void add(const std::vector<std::string>& cells) {
        for (const std::string& cell : cells) {
            if (cell.find_first_of(".,") == std::string::npos) continue;
            const bool as_point = read_number(cell, '.').has_value();
            if (as_point && point) continue;
            const bool as_comma = read_number(cell, ',').has_value();
            point |= as_point && !as_comma;
            comma |= as_comma && !as_point;
        }
    }
};

char decimal_mark(const DataTable& table, std::size_t column) {
    if (table.columns[column].is_ours) return '.';
    if (table.decimal != 0) return table.decimal;
    const auto& cells = table.columns[column].cells;
    const auto marked = std::ranges::find_if(cells, [](const std::string& cell) {
        return cell.find_first_of(".,") != std::string::npos && could_be_number(cell);
    });
    if (marked == cells.end()) return '.';
    Evidence evidence;
    evidence.add(cells);
    if (!evidence.point && !evidence.comma) {
        for (const auto& other : table.columns) {
            if (!other.is_ours) evidence.add(other.cells);
        }
    }
    if (evidence.point != evidence.comma) return evidence.point ? '.' : ',';
    const bool has_comma =
        std::ranges::any_of(cells, [](const std::string& cell) { return cell.find(',') != std::string::npos; });
    if (!has_comma && !evidence.comma && table.separator != ';') return '.';
    throw InputError(
        fmt::format("{}: '{}' in column '{}' could hold a decimal mark or a thousands mark: give --decimal point or "
                    "--decimal comma",
                    table.place(marked - cells.begin()), *marked, table.columns[column].heading));
}

template <class T>
void keep_items(std::vector<T>& items, const std::vector<bool>& keep) {
    std::vector<T> kept;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (keep[i]) kept.push_back(std::move(items[i]));
    }
    items = std::move(kept);
}

}  // namespace

Names DataTable::headings() const {
    Names names;
    for (const Column& column : columns) names.push_back(column.heading);
    return names;
}

std::vector<double> DataTable::numbers(std::size_t column) const {
    const char mark = decimal_mark(*this, column);
    std::vector<double> values;
    values.reserve(lines.size());
    for (const std::string& cell : columns[column].cells) values.push_back(read_number(cell, mark).value_or(NAN));
    return values;
}

bool DataTable::is_numeric(std::size_t column) const {
    int balance = 0;
    int seen = 0;
    for (const std::string& cell : columns[column].cells) {
        if (is_missing(cell)) continue;
        balance += could_be_number(cell) ? 1 : -1;
        if (++seen == 1000) break;
    }
    return seen > 0 && balance >= 0;
}

bool DataTable::varies(std::size_t column) const {
    return std::ranges::adjacent_find(columns[column].cells, std::not_equal_to{}) != columns[column].cells.end();
}

std::string DataTable::bare_name(std::size_t column) const {
    return name_and_unit(columns[column].heading).first;
}

std::string DataTable::unit(std::size_t column) const {
    return name_and_unit(columns[column].heading).second;
}

std::optional<double> DataTable::seconds_per_unit(std::size_t column) const {
    const auto [name, named_unit] = name_and_unit(columns[column].heading);
    return seconds_in(named_unit.empty() && name != "min" && name != "h" ? name : named_unit);
}

void DataTable::set_decimal_mark(const std::string& word) {
    if (!word.empty() && !is_formatted)
        decimal = one_of(word, {"point", "comma"}, "decimal mark") == "point" ? '.' : ',';
}

void DataTable::append(DataTable other) {
    if ((lines.size() + other.lines.size()) * columns.size() > max_table_cells)
        throw InputError(fmt::format("with {}, the files pass the limit of {} cells", other.source, max_table_cells));
    later_sources[lines.size()] = other.source;
    lines.insert(lines.end(), other.lines.begin(), other.lines.end());
    notes.insert(notes.end(), other.notes.begin(), other.notes.end());
    for (std::size_t c = 0; c < columns.size(); ++c)
        std::ranges::move(other.columns[c].cells, std::back_inserter(columns[c].cells));
}

void DataTable::keep_rows(const std::vector<bool>& keep) {
    for (auto& [first, name] : std::exchange(later_sources, {}))
        later_sources[std::count(keep.begin(), keep.begin() + static_cast<std::ptrdiff_t>(first), true)] =
            std::move(name);
    keep_items(lines, keep);
    for (Column& column : columns) keep_items(column.cells, keep);
}

DataTable DataTable::some_rows(const std::vector<std::size_t>& rows) const {
    DataTable some{source, origin,      {},           {},         decimal,    separator, row_word,
                   {},     size_column, is_formatted, knows_unit, has_header, title,     notes};
    for (const auto& [first, name] : later_sources)
        some.later_sources[std::ranges::lower_bound(rows, first) - rows.begin()] = name;
    for (const std::size_t row : rows) some.lines.push_back(lines[row]);
    for (const Column& column : columns) {
        auto& cells = some.columns.emplace_back(Column{column.heading, {}, column.role, column.is_ours}).cells;
        for (const std::size_t row : rows) cells.push_back(column.cells[row]);
    }
    return some;
}

void DataTable::keep_where(const Condition& condition) {
    const std::size_t column = require(condition.column, "--where");
    const char mark = condition.numbers.empty() ? '.' : decimal_mark(*this, column);
    std::vector<bool> keep;
    for (const std::string& cell : columns[column].cells) {
        const auto number = condition.numbers.empty() ? std::nullopt : read_number(cell, mark);
        keep.push_back(condition.holds(number ? Cell{*number} : Cell{cell}));
    }
    keep_rows(keep);
    if (lines.empty()) throw InputError(fmt::format("no row of {} has {}", source, condition.typed));
}

Table as_read(const DataTable& data) {
    Table table{.rows = std::vector<std::vector<Cell>>(data.lines.size()),
                .summary = {{"origin", to_string(data.origin)}}};
    for (std::size_t c = 0; c < data.columns.size(); ++c) {
        const auto& cells = data.columns[c].cells;
        table.columns.push_back(data.columns[c].heading);
        const bool numeric =
            std::ranges::all_of(cells, [](const auto& cell) { return is_missing(cell) || could_be_number(cell); });
        const auto numbers = numeric ? data.numbers(c) : std::vector<double>{};
        for (std::size_t r = 0; r < cells.size(); ++r)
            table.rows[r].push_back(numeric ? number_cell(numbers[r]) : text_cell(cells[r]));
    }
    return table;
}

const std::string& DataTable::source_of_row(std::size_t row) const {
    const auto after = later_sources.upper_bound(row);
    return after == later_sources.begin() ? source : std::prev(after)->second;
}

std::string DataTable::place(std::size_t row) const {
    return fmt::format("{}, {} {}", source_of_row(row), row_word, lines.at(row));
}

}  // namespace isoscope
