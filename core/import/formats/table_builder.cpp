#include "core/import/formats/table_builder.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/import/heading_words.hpp"
#include "core/space/parameter.hpp"

namespace isoscope {

TableBuilder::TableBuilder(const std::string& source, const char* row_word)
    : table_{.source = source, .decimal = '.', .row_word = row_word, .is_formatted = true, .knows_unit = true} {}

InputError TableBuilder::fault(std::size_t number, const std::string& what) const {
    return InputError{fmt::format("{}, {} {}: {}", table_.source, table_.row_word, number, what)};
}

void TableBuilder::start_row(std::size_t number) {
    table_.lines.push_back(number);
    if (table_.lines.size() * table_.columns.size() > max_table_cells)
        throw fault(number, fmt::format("the file passes the limit of {} cells", max_table_cells));
    for (DataTable::Column& column : table_.columns) column.cells.emplace_back();
}

std::string& TableBuilder::cell(const std::string& column, Role role) {
    const auto [entry, is_new] = columns_.try_emplace(column, table_.columns.size());
    if (is_new) {
        if (columns_.size() > max_table_columns || columns_.size() * table_.lines.size() > max_table_cells)
            throw fault(table_.lines.back(), "the file has too many different parameters");
        table_.columns.push_back({column, std::vector<std::string>(table_.lines.size()), role});
    }
    return table_.columns[entry->second].cells.back();
}

void TableBuilder::set(const std::string& column, std::string text) {
    static const std::map<std::string, Role> roles{{"seconds", Role::time},
                                                   {"n", Role::size},
                                                   {"status", Role::status},
                                                   {"workload", Role::parameter},
                                                   {"system", Role::parameter}};
    cell(column, roles.contains(column) ? roles.at(column) : Role::result) = std::move(text);
}

void TableBuilder::set(const std::string& column, double number) {
    set(column, fmt::format("{}", number));
}

void TableBuilder::set_parameter(const std::string& name, std::string text) {
    // A parameter is a size or a count of processors if its name says so, and never a time or a status.
    const Role role = meaning_of(name).role;
    const bool is_taken = name == "seconds" || name == "time" || name == "status" || name == "workload";
    cell(is_taken ? "file_" + name : name,
         role == Role::size || role == Role::processors ? Role::unknown : Role::parameter) = std::move(text);
}

void TableBuilder::set_metric(const std::string& metric, double value) {
    const std::string name = lower(metric);
    const bool is_time = name.empty() || name == "<default>" || name == "seconds" || name.ends_with("time");
    cell("time", Role::time) = fmt::format("{}", value);
    table_.knows_unit = false;
    if (!metric.empty()) cell(is_time ? "metric" : setting::quantity.name, Role::parameter) = metric;
}

DataTable TableBuilder::finish() {
    if (table_.lines.empty()) throw InputError(table_.source + " holds no runs");
    for (std::size_t c = 0; c < table_.columns.size() && table_.size_column.empty(); ++c) {
        if (table_.columns[c].role == Role::parameter && table_.is_numeric(c) &&
            table_.columns[c].heading != "workload")
            table_.size_column = table_.columns[c].heading;
    }
    return std::move(table_);
}

}  // namespace isoscope
