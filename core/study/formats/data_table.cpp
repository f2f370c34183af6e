#include "core/study/formats/data_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/study/formats/column_names.hpp"
#include "core/study/formats/number_text.hpp"

namespace isoscope {
namespace {

/// A heading's name and unit, in lower case.
std::pair<std::string, std::string> name_and_unit(std::string_view heading) {
    const std::string text = lower(trim(heading));
    if (const auto open = text.find_last_of("([");
        open != std::string::npos && open > 0 && (text.back() == ')' || text.back() == ']')) {
        return {std::string(trim(text.substr(0, open))),
                std::string(trim(text.substr(open + 1, text.size() - open - 2)))};
    }
    // "time_min" is a minimum more often than minutes.
    if (const auto mark = text.find_last_of("_/ ");
        mark != std::string::npos && seconds_in(text.substr(mark + 1)).value_or(2) <= 1 && !is_rate_name(text)) {
        return {std::string(trim(text.substr(0, mark))), text.substr(mark + 1)};
    }
    return {text, ""};
}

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

std::optional<double> seconds_in(std::string_view unit) {
    static const std::map<std::string, double> units{
        {"s", 1},          {"sec", 1},      {"secs", 1},       {"second", 1},
        {"seconds", 1},    {"ms", 1e-3},    {"msec", 1e-3},    {"milliseconds", 1e-3},
        {"us", 1e-6},      {"usec", 1e-6},  {"\u00B5s", 1e-6}, {"microseconds", 1e-6},
        {"\u03BCs", 1e-6}, {"ns", 1e-9},    {"nsec", 1e-9},    {"nanoseconds", 1e-9},
        {"min", 60},       {"minutes", 60}, {"h", 3600},       {"hours", 3600}};
    const auto found = units.find(lower(unit));
    return found == units.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> DataTable::find(std::string_view name) const {
    const std::string wanted = lower(trim(name));
    for (int looseness = 0; looseness < 3; ++looseness) {
        std::vector<std::size_t> matches;
        for (std::size_t c = 0; c < columns.size(); ++c) {
            const std::string& heading = columns[c].heading;
            if (looseness == 0 ? heading == name
                               : (looseness == 1 ? lower(heading) : name_and_unit(heading).first) == wanted)
                matches.push_back(c);
        }
        if (matches.size() > 1)
            throw InputError(fmt::format("{}: columns {} and {} are both called '{}'", source, matches[0] + 1,
                                         matches[1] + 1, name));
        if (!matches.empty()) return matches.front();
    }
    return std::nullopt;
}

std::optional<std::size_t> DataTable::find_any(const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
        if (const auto column = find(name)) return column;
    }
    return std::nullopt;
}

std::size_t DataTable::require(const std::vector<std::string>& names, std::string_view purpose) const {
    if (const auto column = find_any(names)) return *column;
    std::vector<std::string> headings;
    for (const Column& column : columns) headings.push_back(column.heading);
    throw InputError(fmt::format("{} has no column '{}' for {}; its columns are {}", source, names.front(), purpose,
                                 join(headings, ", ")));
}

std::vector<double> DataTable::numbers(std::size_t column,
                                       const std::function<bool(std::size_t row)>& is_ignored) const {
    const char mark = decimal_mark(*this, column);
    std::vector<double> values;
    for (const std::string& cell : columns[column].cells) {
        const auto value = read_number(cell, mark);
        if (!value && !is_missing(cell) && !(is_ignored && is_ignored(values.size()))) {
            throw InputError(fmt::format("{}: '{:.40}' in column '{}' is not a number", place(values.size()), cell,
                                         columns[column].heading));
        }
        values.push_back(value.value_or(NAN));
    }
    return values;
}

bool DataTable::is_numeric(std::size_t column) const {
    const auto& cells = columns[column].cells;
    return !std::ranges::all_of(cells, is_missing) && std::ranges::all_of(cells, [](const std::string& cell) {
        return could_be_number(cell) || is_missing(cell);
    });
}

bool DataTable::varies(std::size_t column) const {
    return std::ranges::adjacent_find(columns[column].cells, std::not_equal_to{}) != columns[column].cells.end();
}

std::string DataTable::bare_name(std::size_t column) const {
    return is_result_name(lower(columns[column].heading)) ? lower(columns[column].heading)
                                                          : name_and_unit(columns[column].heading).first;
}

std::string DataTable::unit(std::size_t column) const {
    return name_and_unit(columns[column].heading).second;
}

std::optional<double> DataTable::seconds_per_unit(std::size_t column) const {
    const auto [name, named_unit] = name_and_unit(columns[column].heading);
    return seconds_in(named_unit.empty() && name != "min" && name != "h" ? name : named_unit);
}

void DataTable::set_decimal_mark(const std::string& word) {
    if (!word.empty() && !knows_settings)
        decimal = one_of(word, {"point", "comma"}, "decimal mark") == "point" ? '.' : ',';
}

void DataTable::keep_rows(const std::vector<bool>& keep) {
    keep_items(lines, keep);
    for (Column& column : columns) keep_items(column.cells, keep);
}

void DataTable::keep_where(std::string_view condition) {
    const auto start = condition.find_first_of("=<>!");
    const auto end = start == std::string_view::npos ? start : start + (condition.substr(start + 1, 1) == "=" ? 2 : 1);
    if (start == std::string_view::npos || condition.substr(start, end - start) == "!")
        throw InputError(
            fmt::format("--where '{}': write COLUMN=VALUE, or the same with !=, <, <=, > or >=", condition));
    const std::string_view relation = condition.substr(start, end - start);
    const std::size_t column = require({std::string(trim(condition.substr(0, start)))}, "--where");
    const std::string wanted = lower(trim(condition.substr(end)));
    const bool is_order = relation[0] == '<' || relation[0] == '>';
    const bool is_power = wanted.find('^') != std::string::npos && is_numeric(column);
    const auto number = is_order || is_power ? parse_real(wanted, "--where") : to_number(wanted);
    const char mark = number ? decimal_mark(*this, column) : '.';
    std::vector<bool> keep;
    for (const std::string& cell : columns[column].cells) {
        const auto value = number ? read_number(cell, mark) : std::nullopt;
        const bool is_equal = number ? value == number : lower(cell) == wanted;
        keep.push_back(!is_order  ? is_equal == (relation[0] == '=')
                       : is_equal ? relation.size() == 2
                                  : value && (value < number) == (relation[0] == '<'));
    }
    keep_rows(keep);
    if (lines.empty()) throw InputError(fmt::format("no row of {} has {}", source, condition));
}

Table as_read(const DataTable& data) {
    Table table{.rows = std::vector<std::vector<Cell>>(data.lines.size()),
                .summary = {{"origin", to_string(data.origin)}}};
    for (std::size_t c = 0; c < data.columns.size(); ++c) {
        const auto& cells = data.columns[c].cells;
        table.columns.push_back(data.columns[c].heading);
        const bool numeric = data.is_numeric(c);
        const auto numbers = numeric ? data.numbers(c) : std::vector<double>{};
        for (std::size_t r = 0; r < cells.size(); ++r)
            table.rows[r].push_back(numeric ? number_cell(numbers[r]) : text_cell(cells[r]));
    }
    return table;
}

std::string DataTable::place(std::size_t row) const {
    return fmt::format("{}, {} {}", source, row_word, lines.at(row));
}

}  // namespace isoscope
