#include "core/import/formats/delimited.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <csv.h>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/statistics.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/import/heading_words.hpp"
#include "core/import/time_column.hpp"

namespace isoscope {
namespace {

using Cells = std::vector<std::string>;
constexpr char one_column = '\0';
constexpr std::size_t max_row_bytes = 1 << 20;

/// A line that only draws a table or frames it: `|---|--:|`, `+====+`, or Markdown's fence.
bool is_decoration(std::string_view line) {
    return line.starts_with("```") || (line.find_first_not_of("-=+|: \t") == std::string_view::npos &&
                                       contains_any(line, {"--", "==", ":-", "-:"}));
}

/// Markdown's bold and code. Underscores stay, for they are part of names such as `__init__`.
std::string_view without_emphasis(std::string_view cell) {
    for (const std::string_view mark : {"**", "`"}) {
        if (cell.size() <= 2 * mark.size() || !cell.starts_with(mark)) continue;
        const std::size_t end = cell.size() - mark.size();
        if (cell.find(mark, mark.size()) == end) cell = cell.substr(mark.size(), end - mark.size());
    }
    return cell;
}

/// A file's rows, one at a time, without those that are blank or decoration.
class Rows {
public:
    Rows(std::string_view text, char separator) : rest_(text), separator_(separator) {
        // Where no row starts with a number, "#1" is a row's name, and no row that was commented out.
        std::string_view first = text.substr(0, max_row_bytes);
        while (!first.empty() && numbered_names_) {
            const std::string_view row = trim(isoscope::take_line(first));
            numbered_names_ = row.empty() || std::isdigit(static_cast<unsigned char>(row.front())) == 0;
        }
        csv_init(&parser_, 0);
        csv_set_delim(&parser_, separator == one_column ? '\x1F' : separator);
        // Otherwise libcsv would trim a separator that is a space or a tab.
        if (separator == ' ' || separator == '\t') csv_set_space_func(&parser_, [](unsigned char) { return 0; });
    }
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;
    ~Rows() { csv_free(&parser_); }

    bool next() {
        do {
            if (rest_.empty()) return false;
            read_row();
        } while (cells.empty());
        return true;
    }

    Cells cells;
    std::size_t line = 0;
    bool is_comment = false;
    bool quote_left_open = false;

private:
    std::string_view take_line() {
        ++lines_taken_;
        return isoscope::take_line(rest_);
    }

    /// Returns whether the row is complete, as it is unless a quoted cell runs on.
    bool feed(std::string text) {
        if (separator_ == ' ') std::ranges::replace(text, '\t', ' ');
        text += '\n';
        complete_ = false;
        csv_parse(
            &parser_, text.data(), text.size(),
            [](void* cell, std::size_t size, void* self) {
                static_cast<Rows*>(self)->add(trim({static_cast<const char*>(cell), size}));
            },
            [](int, void* self) { static_cast<Rows*>(self)->complete_ = true; }, this);
        return complete_;
    }

    void add(std::string_view cell) {
        if (separator_ == '|') cell = without_emphasis(cell);
        // The apostrophe with which we, and others, keep a spreadsheet from running text as a formula.
        if (cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) cell.remove_prefix(1);
        const bool column_number =
            cell.size() > 2 && cell.front() == '(' && cell.back() == ')' && to_number(cell.substr(1, cell.size() - 2));
        if (separator_ == ' ' && (cell.empty() || column_number)) return;
        if (separator_ == ' ' && !cells.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
            cells.back() += fmt::format(" {}", cell);  // a unit
        } else if (cells.size() <= max_table_columns) {
            cells.emplace_back(cell);
        }
    }

    void read_row() {
        cells.clear();
        std::string_view text = take_line();
        line = lines_taken_;
        is_comment = trim(text).starts_with('#') && !(numbered_names_ && trim(text).find_first_of("0123456789") == 1);
        if (is_comment) text = trim(text).substr(1);
        if (trim(text).empty() || is_decoration(trim(text))) return;
        std::size_t bytes = text.size();
        for (bool done = feed(std::string(text)); !done; done = feed(std::string(text))) {
            if (is_comment || rest_.empty() || bytes > max_row_bytes) {
                quote_left_open = !is_comment;
                csv_fini(&parser_, nullptr, nullptr, nullptr);
                cells = {"\""};
                return;
            }
            text = take_line();
            bytes += text.size() + 1;
        }
        while (!cells.empty() && cells.back().empty()) cells.pop_back();
    }

    csv_parser parser_{};
    std::string_view rest_;
    char separator_;
    std::size_t lines_taken_ = 0;
    bool complete_ = false;
    bool numbered_names_ = true;
};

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
    for (Rows rows(text, separator); seen.size() < 300 && rows.next();) {
        const std::size_t numbers = std::ranges::count_if(
            rows.cells, [](const std::string& cell) { return could_be_number(cell) || is_duration(cell); });
        // A bar may open each row, as in Markdown.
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
    if (header.line == 0)
        throw InputError(source + " holds no table: expected a line of column names, with rows of numbers below it. " +
                         known_formats);

    const auto most_rows = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
    Rows rows(text, table.separator);
    Cells above;
    while (rows.next() && rows.line < header.line) {
        above = rows.cells;
        table.title += join(above, " ") + "\n";
    }
    const Cells headings = rows.cells;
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
        if (rows.is_comment || rows.cells == headings) continue;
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
        for (std::size_t c = 0; c < headings.size(); ++c) table.columns[c].cells.push_back(std::move(rows.cells[c]));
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
