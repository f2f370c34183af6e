#include "core/import/formats/delimited.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/statistics.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/import/formats/text_rows.hpp"
#include "core/import/heading_words.hpp"
#include "core/import/time_column.hpp"

namespace isoscope {
namespace {

using Cells = Names;

bool is_value(std::string cell) {
    // A percentile, such as 95%, may head a column.
    if (!cell.ends_with('%') || contains_any(cell, {"±", "."})) strip_number(cell);
    return could_be_number(cell) || is_duration(cell);
}

struct Header {
    std::size_t line = 0;
    /// How many of the rows that follow are exactly as wide.
    std::size_t matching = 0;
};

std::string without_brackets(const std::string& cell) {
    return cell.size() > 2 && (cell.front() == '(' || cell.front() == '[') ? cell.substr(1, cell.size() - 2) : cell;
}

/// It has only dashes, or a unit of time that could be no column's name and no number.
bool is_row_of_units(const Cells& cells) {
    if (std::ranges::all_of(cells, [](const std::string& cell) { return cell.empty() || cell == "-"; })) return true;
    const auto is_unit = [](const std::string& cell) { return seconds_in(without_brackets(cell)).has_value(); };
    const auto is_name = [&](const std::string& cell) {
        return !is_unit(cell) && (could_be_number(cell) || meaning_of(cell).role == Role::size ||
                                  meaning_of(cell).role == Role::time || lower(cell) == "p");
    };
    return std::ranges::any_of(cells, is_unit) && std::ranges::none_of(cells, is_name) &&
           (std::ranges::count(cells, "") + std::ranges::count(cells, "-") > 0 ||
            std::ranges::any_of(cells, [](const std::string& cell) { return cell != without_brackets(cell); }));
}

/// The line of names that the most rows of numbers follow at its own width. A wide table's is a name and then numbers.
Header find_header(std::string_view text, char separator, bool numbers_may_head) {
    struct Row {
        std::size_t line, width, numbers, names;
        bool is_comment, starts_with_name, is_units;
    };
    std::vector<Row> seen;
    for (TextRows rows(text, separator, width_before_notes(text, separator)); seen.size() < 300 && rows.next();) {
        const std::size_t numbers =
            std::ranges::count_if(rows.cells, is_value);  // A bar may open each row, as in Markdown.
        const std::string& first = rows.cells[separator == '|' && rows.cells.front().empty() ? 1 : 0];
        seen.push_back({rows.line, rows.cells.size(), numbers,
                        rows.cells.size() - numbers - std::ranges::count(rows.cells, ""), rows.is_comment,
                        !first.empty() && !could_be_number(first), is_row_of_units(rows.cells)});
    }
    std::erase_if(seen, [first = seen.empty() ? 0 : seen.front().line](const Row& row) {
        return row.is_units && row.line != first;
    });
    Header best;
    bool best_is_comment = true;
    for (auto row = seen.begin(); row != seen.end(); ++row) {
        if (numbers_may_head ? row->numbers < 2 || !row->starts_with_name
                             : row->numbers > 0 || row->names < (separator == one_column ? 1U : 2U))
            continue;
        const auto first = std::find_if(row + 1, seen.end(), [](const Row& r) { return !r.is_comment; });
        if (first == seen.end() || first->numbers == 0 || (numbers_may_head && first->starts_with_name)) continue;
        const std::size_t matching = std::count_if(
            first, seen.end(), [&](const Row& r) { return !r.is_comment && r.numbers > 0 && r.width == row->width; });
        // Rows may end early, at empty cells. A comment is the header only in a file that has no other, as gnuplot's.
        const bool plausible = matching > 0 || (!row->is_comment && first->width >= 2 && first->width < row->width);
        const bool better = best_is_comment ? !row->is_comment || matching >= best.matching
                                            : !row->is_comment && matching > best.matching;
        if (!plausible || !better) continue;
        best = {row->line, matching};
        best_is_comment = row->is_comment;
    }
    return best;
}

/// For a table with no header: the separator and the width that give the most rows of two or more numbers.
std::optional<std::pair<char, std::size_t>> layout_without_header(std::string_view text) {
    std::optional<std::pair<char, std::size_t>> best;
    for (std::size_t most = 1; const char separator : {'\t', ';', '|', ' ', ','}) {
        std::map<std::size_t, std::size_t> widths;
        for (TextRows rows(text, separator); rows.next() && rows.line < 300;) {
            if (rows.is_comment || std::ranges::count_if(rows.cells, is_value) < 2) continue;
            if (const std::size_t count = ++widths[rows.cells.size()]; count > most)
                std::tie(most, best) = std::pair(count, std::pair(separator, rows.cells.size()));
        }
    }
    return best;
}

void refuse_long_rows(std::string_view text, const std::string& source) {
    for (std::size_t line = 1; !text.empty(); ++line) {
        if (take_line(text).size() > max_row_bytes)
            throw InputError(fmt::format("{}, line {}: it is longer than the limit of {}", source, line,
                                         format_bytes(max_row_bytes)));
    }
}

/// Headings that repeat under merged cells, as 1, 2, 1, 2 do under Time and Speedup, get those cells' words.
/// So does an empty one under a cell that was merged downwards.
Cells with_groups(const Cells& headings, const Cells& above) {
    Cells grouped = headings;
    std::string group;
    std::set<std::string> groups;
    for (std::size_t c = 0; c < headings.size(); ++c) {
        if (c < above.size() && !above[c].empty()) group = above[c];
        if (headings[c].empty() || std::ranges::count(headings, headings[c]) == 1) continue;
        groups.insert(group);
        grouped[c] += " " + group;
    }
    if (groups.size() < 2) grouped = headings;
    const bool is_title = std::ssize(above) - std::ranges::count(above, "") < 2;
    for (std::size_t c = 0; c < std::min(above.size(), headings.size()) && !is_title; ++c) {
        if (headings[c].empty()) grouped[c] = above[c];
    }
    return grouped;
}

/// A spreadsheet's closing row: it is labelled as a sum or a mean, and its numbers really are that of the rows above.
bool is_summary(const DataTable& table, std::size_t row, std::size_t above) {
    static const std::map<std::string, int> kinds{{"total", 0}, {"totals", 0},  {"grand total", 0}, {"sum", 0},
                                                  {"mean", 1},  {"average", 1}, {"avg", 1},         {"median", 2}};
    const auto labelled = std::ranges::find_if(table.columns, [&](const auto& c) { return !c.cells[row].empty(); });
    if (labelled == table.columns.end()) return false;
    const auto kind = kinds.find(lower(labelled->cells[row].substr(0, labelled->cells[row].find(':'))));
    if (kind == kinds.end() || above < 2) return false;
    return std::ranges::all_of(table.columns, [&](const DataTable::Column& column) {
        return std::ranges::any_of(std::array{'.', ','}, [&](char mark) {
            const auto own = read_number(column.cells[row], mark);
            if (!own) return !could_be_number(column.cells[row]);
            std::vector<double> values;
            for (std::size_t r = 0; r < above; ++r) values.push_back(read_number(column.cells[r], mark).value_or(0));
            const double sum = std::accumulate(values.begin(), values.end(), 0.0);
            const double due = std::array{sum, sum / static_cast<double>(above), median(values)}.at(kind->second);
            return std::abs(*own - due) <= 0.02 * std::abs(due);
        });
    });
}

void drop_summaries(DataTable& table) {
    constexpr std::size_t most_rows = 4;
    for (std::size_t above = table.lines.size() - std::min(table.lines.size(), most_rows); above < table.lines.size();
         ++above) {
        std::vector<bool> keep(above, true);
        while (keep.size() < table.lines.size() && is_summary(table, keep.size(), above)) keep.push_back(false);
        if (keep.size() < table.lines.size()) continue;
        table.notes.push_back(
            fmt::format("left out {} closing totals or means (first: {})", keep.size() - above, table.place(above)));
        return table.keep_rows(keep);
    }
}

}  // namespace

DataTable parse_delimited(std::string_view text, const std::string& source) {
    refuse_long_rows(text, source);
    const std::string plain = without_box_drawing(text);
    if (!plain.empty()) text = plain;
    DataTable table{.source = source};
    Header header;
    for (const auto& [separator, numbers_may_head] : {std::pair{'\t', false},
                                                      {'\t', true},
                                                      {';', false},
                                                      {';', true},
                                                      {'|', false},
                                                      {'|', true},
                                                      {',', false},
                                                      {',', true},
                                                      {' ', false},
                                                      {' ', true},
                                                      {one_column, false}}) {
        if (numbers_may_head && header.line != 0) continue;
        const Header found = find_header(text.substr(0, 4 * max_row_bytes), separator, numbers_may_head);
        if (found.line == 0 ||
            (header.line != 0 && (found.matching <= header.matching || separator == ' ' || separator == one_column)))
            continue;
        header = found;
        table.separator = separator;
    }
    const auto layout = header.line == 0 ? layout_without_header(text.substr(0, 4 * max_row_bytes)) : std::nullopt;
    if (layout) std::tie(table.separator, table.has_header) = std::pair(layout->first, false);
    if (header.line == 0 && !layout)
        throw InputError(source + " holds no table: expected a line of column names, with rows of numbers below it. " +
                         known_formats);

    const auto most_rows = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
    const std::size_t width = width_before_notes(text.substr(0, 4 * max_row_bytes), table.separator);
    if (width != SIZE_MAX)
        table.notes.push_back(fmt::format("the cells after column {} are taken for notes, and left out", width));
    TextRows rows(text, table.separator, width);
    Cells above;
    while (table.has_header && rows.next() && rows.line < header.line) {
        above = rows.cells;
        table.title += join(above, " ") + "\n";
    }
    Cells headings = rows.cells;
    while (layout && headings.size() < layout->second) headings.push_back(fmt::format("column{}", headings.size() + 1));
    if (headings.size() > max_table_columns)
        throw InputError(fmt::format("{} has more than {} columns", source, max_table_columns));
    for (const std::string& heading : table.separator == ' ' ? headings : with_groups(headings, above)) {
        // East Asian keyboards type a unit's brackets in full width.
        table.columns.push_back(
            {boost::replace_all_copy(boost::replace_all_copy(heading, "\uFF08", "("), "\uFF09", ")")});
    }
    // Growing would for a moment need the room twice over.
    for (DataTable::Column& column : table.columns)
        column.cells.reserve(std::min(most_rows, max_table_cells / headings.size()));
    std::vector<std::size_t> section_starts;
    std::vector<std::string> misfits;
    for (bool after_title = false; rows.next();
         after_title = rows.is_comment || (rows.cells.size() == 1 && headings.size() > 1)) {
        // A header that follows a comment or a title starts another table. One that only repeats is a log that has
        // grown.
        if (rows.cells == headings && after_title && !table.lines.empty()) section_starts.push_back(table.lines.size());
        if (rows.is_comment || rows.cells == headings ||
            (layout && table.lines.empty() && std::ranges::none_of(rows.cells, is_value)))
            continue;
        if (table.lines.empty() && is_row_of_units(rows.cells) &&
            (table.separator != ' ' || rows.cells.size() == headings.size())) {
            for (std::size_t c = 0; c < std::min(rows.cells.size(), headings.size()); ++c) {
                if (!is_missing(rows.cells[c]))
                    table.columns[c].heading += " (" + without_brackets(rows.cells[c]) + ")";
            }
            continue;
        }
        table.lines.push_back(rows.line);
        const auto fault = [&](const std::string& what) {
            return InputError(fmt::format("{}: {}", table.place(table.lines.size() - 1), what));
        };
        if (rows.quote_left_open) throw fault("a quotation mark is never closed");
        // Words after a full row of numbers are a note on it.
        if (rows.cells.size() > headings.size() &&
            std::all_of(rows.cells.begin(), rows.cells.begin() + std::ssize(headings), is_value) &&
            !is_value(rows.cells[headings.size()]) && !seconds_in(rows.cells[headings.size()]))
            rows.cells.resize(headings.size());
        // Between spaces, a short row does not say which of its cells is missing.
        if (rows.cells.size() > headings.size() || (table.separator == ' ' && rows.cells.size() < headings.size())) {
            misfits.emplace_back(fault(fmt::format("it has {} cells, and the header on line {} has {}",
                                                   rows.cells.size(), header.line, headings.size()))
                                     .what());
            table.lines.pop_back();
            continue;
        }
        if (table.lines.size() * headings.size() > max_table_cells)
            throw fault(fmt::format("the table passes the limit of {} cells", max_table_cells));
        rows.cells.resize(headings.size());
        for (std::size_t c = 0; c < headings.size(); ++c)
            strip_number(table.columns[c].cells.emplace_back(std::move(rows.cells[c])));
    }
    if (misfits.size() > 1 + table.lines.size() / 4 || (table.lines.empty() && !misfits.empty()))
        throw InputError(misfits.front());
    if (!misfits.empty())
        table.notes.push_back(
            fmt::format("left out {} rows that do not fit the header (first: {})", misfits.size(), misfits.front()));
    if (!section_starts.empty()) {
        auto& cells = table.columns.emplace_back(DataTable::Column{"section", {}, Role::parameter}).cells;
        for (std::size_t row = 0; row < table.lines.size(); ++row)
            cells.push_back(
                std::to_string(1 + (std::ranges::upper_bound(section_starts, row) - section_starts.begin())));
    }
    drop_summaries(table);
    return table;
}

}  // namespace isoscope
