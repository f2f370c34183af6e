#include "core/study/formats/delimited.hpp"

#include <algorithm>
#include <fstream>

#include <csv.h>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/study/formats/number_text.hpp"

namespace isoscope {
namespace {

using Cells = std::vector<std::string>;
constexpr char one_column = '\0';
constexpr std::size_t max_row_bytes = 1 << 20;

/// A file's rows, one at a time, without those that are blank.
class Rows {
public:
    Rows(std::string_view text, char separator) : rest_(text), separator_(separator) {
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
        const auto end = std::min(rest_.find_first_of("\r\n"), rest_.size());
        const auto taken = rest_.substr(0, end);
        rest_.remove_prefix(std::min(rest_.size(), end + (rest_.substr(end, 2) == "\r\n" ? 2 : 1)));
        ++lines_taken_;
        return taken;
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
        is_comment = trim(text).starts_with('#');
        if (is_comment) text = trim(text).substr(1);
        if (trim(text).empty()) return;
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
};

struct Header {
    std::size_t line = 0;
    /// How many of the rows that follow are exactly as wide.
    std::size_t matching = 0;
};

/// The line of names that the most rows of numbers follow at its own width.
Header find_header(std::string_view text, char separator) {
    struct Row {
        std::size_t line, width, numbers, names;
        bool is_comment;
    };
    std::vector<Row> seen;
    for (Rows rows(text, separator); seen.size() < 300 && rows.next();) {
        const std::size_t numbers = std::ranges::count_if(rows.cells, could_be_number);
        seen.push_back({rows.line, rows.cells.size(), numbers,
                        rows.cells.size() - numbers - std::ranges::count(rows.cells, ""), rows.is_comment});
    }
    Header best;
    bool best_is_comment = true;
    for (auto row = seen.begin(); row != seen.end(); ++row) {
        if (row->numbers > 0 || row->names < (separator == one_column ? 1U : 2U)) continue;
        const auto first = std::find_if(row + 1, seen.end(), [](const Row& r) { return !r.is_comment; });
        if (first == seen.end() || first->numbers == 0) continue;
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

}  // namespace

DataTable parse_delimited(std::string_view text, const std::string& source) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.find('\0') != std::string_view::npos)
        throw InputError(source + " is not UTF-8 text: save it as CSV in UTF-8");
    if (trim(text).empty()) throw InputError(source + " is empty");

    DataTable table{.source = source};
    Header header;
    for (const char separator : {'\t', ';', '|', ',', ' ', one_column}) {
        const Header found = find_header(text.substr(0, 4 * max_row_bytes), separator);
        if (found.line == 0 ||
            (header.line != 0 && (found.matching <= header.matching || separator == ' ' || separator == one_column)))
            continue;
        header = found;
        table.separator = separator;
    }
    if (header.line == 0)
        throw InputError(source + " holds no table: expected a line of column names, with rows of numbers below it");

    Rows rows(text, table.separator);
    while (rows.next() && rows.line < header.line) {
    }
    const Cells headings = rows.cells;
    if (headings.size() > max_table_columns)
        throw InputError(fmt::format("{} has more than {} columns", source, max_table_columns));
    for (const std::string& heading : headings) table.columns.push_back({heading});
    while (rows.next()) {
        if (rows.is_comment || rows.cells == headings) continue;
        table.lines.push_back(rows.line);
        const auto fault = [&](const std::string& what) {
            return InputError(fmt::format("{}: {}", table.place(table.lines.size() - 1), what));
        };
        if (rows.quote_left_open) throw fault("a quotation mark is never closed");
        // Between spaces, a short row does not say which of its cells is missing.
        if (rows.cells.size() > headings.size() || (table.separator == ' ' && rows.cells.size() < headings.size())) {
            throw fault(fmt::format("it has {} cells, and the header on line {} has {}", rows.cells.size(), header.line,
                                    headings.size()));
        }
        if (table.lines.size() * headings.size() > max_table_cells)
            throw fault(fmt::format("the table passes the limit of {} cells", max_table_cells));
        rows.cells.resize(headings.size());
        for (std::size_t c = 0; c < headings.size(); ++c) table.columns[c].cells.push_back(std::move(rows.cells[c]));
    }
    return table;
}

DataTable read_delimited(const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    const std::string name = path.string();
    if (!fs::exists(path)) throw InputError(name + ": no such file");
    if (fs::is_directory(path)) throw InputError(name + " is a folder");
    const auto too_large = [&] {
        return InputError(fmt::format("{} is larger than the limit of {}", name, format_bytes(max_table_bytes)));
    };
    if (fs::is_regular_file(path) && fs::file_size(path) > max_table_bytes) throw too_large();
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("cannot read " + name);
    // In pieces, because a pipe does not tell its size.
    std::string text;
    for (std::string piece(1 << 16, '\0'); file.read(piece.data(), std::ssize(piece)).gcount() > 0;) {
        text.append(piece, 0, file.gcount());
        if (text.size() > max_table_bytes) throw too_large();
    }
    return parse_delimited(text, name);
}

}  // namespace isoscope
