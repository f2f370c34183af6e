#include "core/import/formats/text_rows.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/import/formats/number_text.hpp"

namespace isoscope {
namespace {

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

}  // namespace

TextRows::TextRows(std::string_view text, char separator, std::size_t width)
    : rest_(text), separator_(separator), width_(width) {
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

bool TextRows::next() {
    do {
        if (rest_.empty()) return false;
        read_row();
    } while (cells.empty());
    return true;
}

std::string_view TextRows::take_line() {
    ++lines_taken_;
    return isoscope::take_line(rest_);
}

bool TextRows::feed(std::string text) {
    if (separator_ == ' ') std::ranges::replace(text, '\t', ' ');
    text += '\n';
    complete_ = false;
    csv_parse(
        &parser_, text.data(), text.size(),
        [](void* cell, std::size_t size, void* self) {
            static_cast<TextRows*>(self)->add(trim({static_cast<const char*>(cell), size}));
        },
        [](int, void* self) { static_cast<TextRows*>(self)->complete_ = true; }, this);
    return complete_;
}

void TextRows::add(std::string_view cell) {
    if (separator_ == '|') cell = without_emphasis(cell);
    // The apostrophe with which we, and others, keep a spreadsheet from running text as a formula.
    if (cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) cell.remove_prefix(1);
    const bool column_number =
        cell.size() > 2 && cell.front() == '(' && cell.back() == ')' && to_number(cell.substr(1, cell.size() - 2));
    if (separator_ == ' ' && (cell.empty() || column_number)) return;
    const auto is_sign = [](std::string_view text) { return text.ends_with("±") || text.ends_with("+/-"); };
    if (separator_ == ' ' && !cells.empty() &&
        (cell.starts_with('(') || cell.starts_with('[') || cell == "±" || cell == "+/-" || is_sign(cells.back()))) {
        cells.back() += fmt::format(" {}", cell);  // a unit or an error
    } else if (cells.size() <= max_table_columns) {
        cells.emplace_back(cell);
    }
}

void TextRows::read_row() {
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
    cells.resize(std::min(cells.size(), width_));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::string without_box_drawing(std::string_view text) {
    if (!contains_any(text.substr(0, 1 << 14), {"│", "┃", "║"})) return {};
    std::string plain(text);
    RE2::GlobalReplace(&plain, "[│┃║┆┊╎]", "|");
    RE2::GlobalReplace(&plain, R"([\x{2500}-\x{257F}])", "-");
    return plain;
}

std::size_t width_before_notes(std::string_view text, char separator) {
    std::vector<Names> seen;
    for (TextRows rows(text, separator); seen.size() < 300 && separator != ' ' && rows.next();) {
        if (!rows.is_comment && rows.cells.size() > 1) seen.push_back(rows.cells);
    }
    std::size_t filled = 0;
    for (std::size_t c = 0;; ++c) {
        const auto beyond = std::ranges::count_if(seen, [&](const Names& cells) { return cells.size() > c; });
        if (beyond == 0) return SIZE_MAX;
        const bool is_blank =
            std::ranges::all_of(seen, [&](const Names& cells) { return cells.size() <= c || cells[c].empty(); });
        // A spacer within the table has names beyond it in the header, and values in every row.
        const bool is_spacer =
            beyond == std::ssize(seen) &&
            std::none_of(seen.front().begin() + static_cast<std::ptrdiff_t>(c), seen.front().end(), could_be_number);
        if (is_blank && filled >= 2 && !is_spacer) return c;
        filled += is_blank ? 0 : 1;
    }
}

void strip_number(std::string& cell) {
    static const RE2 with_error(R"(([-\d.,e]+ ?[a-zµμ]*) *(?:±|\+/?-) *[\d.,e-]+ ?([a-zµμ]*)%?)");
    static const RE2 with_sign(R"(([\d.,]+) ?[xX×%])");
    const auto is_plain = [](char c) { return (c >= '0' && c <= '9') || c == '.'; };
    if (cell.empty() || !is_plain(cell.front()) || std::ranges::all_of(cell, is_plain)) return;
    std::string number;
    std::string unit;
    if (RE2::FullMatch(cell, with_error, &number, &unit)) {
        cell = could_be_number(number) ? trim(number + unit) : trim(number);
    } else if (RE2::FullMatch(cell, with_sign, &number)) {
        cell = number;
    }
}

}  // namespace isoscope
