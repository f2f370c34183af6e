#include "core/base/table.hpp"

#include <algorithm>
#include <cmath>

#include <csv.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/latex.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

bool is_null(const Cell& cell) {
    return std::holds_alternative<std::monostate>(cell);
}

bool column_has_text(const Table& table, std::size_t column) {
    return std::ranges::any_of(table.rows,
                               [&](const auto& row) { return std::holds_alternative<std::string>(row[column]); });
}

std::size_t characters(std::string_view text) {
    return std::ranges::count_if(text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; });
}

std::string csv_text(std::string text) {
    if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
    if (text.find_first_of(",;\"\r\n\t") == std::string::npos) return text;
    std::string quoted(2 * text.size() + 2, '\0');
    quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    return quoted;
}

std::string csv_field(const Cell& cell) {
    if (const auto* text = std::get_if<std::string>(&cell)) return csv_text(*text);
    return exact_text(cell);
}

nlohmann::ordered_json json_value(const Cell& cell) {
    return std::visit(
        []<class T>(const T& value) -> nlohmann::ordered_json {
            if constexpr (std::is_same_v<T, std::monostate>) {
                return nullptr;
            } else {
                return value;
            }
        },
        cell);
}

std::string latex_field(const Cell& cell) {
    return std::holds_alternative<double>(cell) ? "$" + latex_number(display(cell)) + "$" : latex_text(display(cell));
}

template <class Field>
std::string line(const std::vector<Cell>& cells, Field field, std::string_view separator) {
    std::vector<std::string> fields(cells.size());
    std::ranges::transform(cells, fields.begin(), field);
    return join(fields, separator);
}

std::vector<Cell> header(const Table& table) {
    return {table.columns.begin(), table.columns.end()};
}

}  // namespace

Cell number_cell(std::optional<double> value) {
    if (!value || !std::isfinite(*value)) return {};
    if (*value == std::floor(*value) && std::abs(*value) <= 0x1p53) return static_cast<std::int64_t>(*value);
    return *value;
}

std::optional<double> number_in(const Cell& cell) {
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*whole);
    if (const auto* real = std::get_if<double>(&cell)) return *real;
    return std::nullopt;
}

Cell typed_cell(std::string text) {
    Cell number = number_cell(to_number(text));
    return exact_text(number) == text ? number : Cell{std::move(text)};
}

Cell count_cell(std::int64_t count) {
    return count > 0 ? Cell{count} : Cell{};
}

Cell text_cell(const std::string& text) {
    return text.empty() ? Cell{} : Cell{text};
}

std::string exact_text(const Cell& cell) {
    const auto* real = std::get_if<double>(&cell);
    return real != nullptr ? fmt::format("{}", *real) : display(cell);
}

std::ptrdiff_t Table::column(std::string_view name) const {
    return std::ranges::find(columns, name) - columns.begin();
}

Table select_columns(const Table& table, const std::vector<std::string>& names) {
    Table result{.rows = std::vector<std::vector<Cell>>(table.rows.size()), .summary = table.summary};
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        if (std::ranges::count(names, table.columns[c]) == 0) continue;
        result.columns.push_back(table.columns[c]);
        for (std::size_t r = 0; r < table.rows.size(); ++r) result.rows[r].push_back(table.rows[r][c]);
    }
    return result;
}

std::string display(const Cell& cell) {
    if (const auto* text = std::get_if<std::string>(&cell)) return *text;
    if (const auto* real = std::get_if<double>(&cell)) return fmt::format("{:.5g}", *real);
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) return std::to_string(*whole);
    if (const auto* flag = std::get_if<bool>(&cell)) return *flag ? "true" : "false";
    return {};
}

std::string to_text(const Table& table) {
    std::vector<std::string> lines(table.rows.size() + 1);
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        if (!table.rows.empty() && std::ranges::all_of(table.rows, [&](const auto& row) { return is_null(row[c]); }))
            continue;
        std::vector<std::string> texts{without_controls(table.columns[c])};
        for (const auto& row : table.rows) texts.push_back(is_null(row[c]) ? "-" : without_controls(display(row[c])));
        const std::size_t width = characters(*std::ranges::max_element(texts, {}, characters));
        const bool left = column_has_text(table, c);
        for (std::size_t r = 0; r < texts.size(); ++r) {
            const std::string padding(width - characters(texts[r]), ' ');
            lines[r] += (left ? texts[r] + padding : padding + texts[r]) + "  ";
        }
    }
    std::string result;
    for (const std::string& text : lines) result += text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
    if (!table.summary.empty()) result += '\n';
    for (const auto& [name, value] : table.summary) {
        if (!is_null(value)) result += fmt::format("{}: {}\n", name, without_controls(display(value)));
    }
    return result;
}

std::string to_csv(const Table& table) {
    std::string result = line(header(table), csv_field, ",") + '\n';
    for (const auto& row : table.rows) result += line(row, csv_field, ",") + '\n';
    return result;
}

std::string to_csv_line(const std::vector<Cell>& cells) {
    return line(cells, csv_field, ",") + "\n";
}

std::string to_json(const Table& table) {
    auto document = nlohmann::ordered_json::object();
    for (const auto& [name, value] : table.summary) document[name] = json_value(value);
    document["rows"] = nlohmann::ordered_json::array();
    std::string text = document.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
    // The rows go in one at a time: as one tree they would take several times the memory.
    text.erase(text.rfind(']'));
    for (const auto& row : table.rows) {
        nlohmann::ordered_json object;
        for (std::size_t c = 0; c < row.size(); ++c) object[table.columns[c]] = json_value(row[c]);
        text += (&row == table.rows.data() ? "\n  " : ",\n  ") +
                object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
    text += "\n ]\n}\n";
    return text;
}

std::string to_latex(const Table& table) {
    std::string alignment;
    for (std::size_t c = 0; c < table.columns.size(); ++c) alignment += column_has_text(table, c) ? 'l' : 'r';
    std::string result = fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n{} \\\\\n\\midrule\n", alignment,
                                     line(header(table), latex_field, " & "));
    for (const auto& row : table.rows) result += line(row, latex_field, " & ") + " \\\\\n";
    return result + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace isoscope
