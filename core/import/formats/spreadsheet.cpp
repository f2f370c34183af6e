#include "core/import/formats/spreadsheet.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/import/formats/delimited.hpp"
#include "core/import/formats/workbook.hpp"

namespace isoscope {

DataTable parse_spreadsheet(std::string_view bytes, const std::string& source, const std::string& sheet) {
    std::vector<Sheet> sheets;
    try {
        sheets = read_workbook(bytes);
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{} cannot be read: {}", source, error.what()));
    }
    const auto table_of = [&](const Sheet& one) {
        std::string text;
        for (const Names& row : one.rows) text += to_csv_line({row.begin(), row.end()});
        DataTable table = parse_delimited(text, source);
        table.row_word = fmt::format("sheet '{}', row", one.name);
        return table;
    };
    Names names;
    std::ranges::transform(sheets, std::back_inserter(names), &Sheet::name);
    if (sheets.size() == 1 && sheet.empty()) return table_of(sheets.front());
    if (!sheet.empty()) {
        const auto named = std::ranges::find(names, lower(sheet), [](const std::string& name) { return lower(name); });
        const double place =
            named != names.end() ? static_cast<double>(named - names.begin() + 1) : to_number(sheet).value_or(0);
        if (place < 1 || place > static_cast<double>(names.size()))
            throw InputError(fmt::format("{} has no sheet '{}': its sheets are {}", source, sheet, join(names, ", ")));
        return table_of(sheets[static_cast<std::size_t>(place) - 1]);
    }
    std::vector<DataTable> tables;
    Names options;
    for (const Sheet& one : sheets) {
        try {
            tables.push_back(table_of(one));
            options.push_back("--sheet " + shell_quote(one.name));
        } catch (const InputError&) {
            continue;
        }
    }
    if (tables.size() != 1)
        throw InputError(tables.empty()
                             ? fmt::format("{}: none of the sheets {} holds a table; name one with --sheet to see why",
                                           source, join(names, ", "))
                             : fmt::format("{}: several sheets hold a table: give {}", source, join(options, ", or ")));
    return std::move(tables.front());
}

}  // namespace isoscope
