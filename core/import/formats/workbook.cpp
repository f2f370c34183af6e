// Only liborcus's XML parser is used. In version 0.17, its importers drop xlsx's inline strings, which pandas writes,
// and the repeated rows and the durations of ods.
#include "core/import/formats/workbook.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <orcus/sax_parser.hpp>
#include <re2/re2.h>
#include <zip.h>

#include "core/base/error.hpp"
#include "core/import/formats/formats.hpp"

namespace isoscope {
namespace {

constexpr std::size_t most_sheet_rows = 1 << 20;

class Archive {
public:
    explicit Archive(std::string_view bytes) {
        zip_source_t* buffer = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
        zip_.reset(zip_open_from_source(buffer, ZIP_RDONLY, nullptr));
        if (zip_) return;
        zip_source_free(buffer);
        throw InputError("it is a damaged archive");
    }

    bool has(const std::string& name) const { return zip_name_locate(zip_.get(), name.c_str(), 0) >= 0; }

    /// Empty if there is no such entry.
    std::string unpack(const std::string& name) {
        zip_stat_t entry{};
        if (zip_stat(zip_.get(), name.c_str(), 0, &entry) != 0) return {};
        if (entry.size > max_table_bytes || (unpacked_ += entry.size) > max_table_bytes)
            throw InputError("unpacked, it is larger than the limit of " + format_bytes(max_table_bytes));
        std::string text(entry.size, '\0');
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(zip_.get(), name.c_str(), 0),
                                                                      zip_fclose);
        if (!file || std::cmp_not_equal(zip_fread(file.get(), text.data(), text.size()), text.size()))
            throw InputError("it is a damaged archive");
        return text;
    }

private:
    std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
    std::size_t unpacked_ = 0;
};

/// Names are without their prefixes. `end` gets the text since the last element ended.
struct XmlWalk : orcus::sax_handler {
    std::function<void(std::string_view name, Facts& attributes)> start;
    std::function<void(std::string_view name, std::string& text)> end = [](auto&&...) {};

    void over(const std::string& xml) {
        if (xml.empty()) return;
        parse<orcus::sax_parser<XmlWalk>>(xml);
    }

    void attribute(std::string_view /*name*/, std::string_view /*value*/) {}
    void attribute(const orcus::sax::parser_attribute& one) { attributes_.emplace(one.name, one.value); }
    void start_element(const orcus::sax::parser_element& element) {
        start(element.name, attributes_);
        attributes_.clear();
    }
    void characters(std::string_view text, bool /*is_transient*/) { text_ += text; }
    void end_element(const orcus::sax::parser_element& element) {
        end(element.name, text_);
        text_.clear();
    }

private:
    /// The constructor's arguments changed in liborcus 0.18.
    template <class Parser>
    void parse(const std::string& xml) {
        if constexpr (std::is_constructible_v<Parser, std::string_view, XmlWalk&>) {
            Parser(xml, *this).parse();
        } else {
            Parser(xml.data(), xml.size(), *this).parse();
        }
    }

    Facts attributes_;
    std::string text_;
};

/// A few bytes of a workbook can stand for many cells, so they are counted as they are filled.
class Sheets {
public:
    void set(std::size_t row, std::size_t column, std::string_view text) {
        if (text.empty() || all.empty()) return;
        if (row >= most_sheet_rows || column >= max_table_columns)
            throw InputError(
                fmt::format("it has a cell beyond row {} or column {}", most_sheet_rows, max_table_columns));
        auto& rows = all.back().rows;
        cells_ += std::max(rows.size(), row + 1) - rows.size();
        rows.resize(std::max(rows.size(), row + 1));
        const std::size_t width = std::max(rows[row].size(), column + 1);
        if ((cells_ += width - rows[row].size()) > max_table_cells || (bytes_ += text.size()) > max_table_bytes)
            throw InputError(
                fmt::format("it passes the limit of {} cells or {}", max_table_cells, format_bytes(max_table_bytes)));
        rows[row].resize(width);
        rows[row][column] = text;
    }

    /// A value that is merged down a column holds for each of those rows.
    void fill_down(std::size_t row, std::size_t column, std::size_t count) {
        if (all.empty() || row >= all.back().rows.size() || column >= all.back().rows[row].size()) return;
        const std::string text = all.back().rows[row][column];
        for (std::size_t k = 1; k < count && !text.empty(); ++k) set(row + k, column, text);
    }

    std::vector<Sheet> all;

private:
    std::size_t cells_ = 0;
    std::size_t bytes_ = 0;
};

std::size_t whole_in(const std::string& text, double otherwise) {
    return static_cast<std::size_t>(std::clamp(to_number(text).value_or(otherwise), 0.0, 1e9));
}

/// The styles whose numbers are durations, which xlsx stores in days.
std::set<std::size_t> duration_styles(const std::string& xml) {
    std::set<std::size_t> formats{20, 21, 45, 46, 47};
    std::set<std::size_t> styles;
    std::optional<std::size_t> style;
    XmlWalk walk;
    walk.start = [&](std::string_view name, Facts& with) {
        if (name == "numFmt" && RE2::FullMatch(lower(with["formatCode"]), R"([\[\]hm]+\\?:[hms:.0\\;@]+)"))
            formats.insert(whole_in(with["numFmtId"], 0));
        if (name == "cellXfs") style = 0;
        if (name != "xf" || !style) return;
        if (formats.contains(whole_in(with["numFmtId"], 0))) styles.insert(*style);
        ++*style;
    };
    walk.over(xml);
    return styles;
}

Names shared_strings(const std::string& xml) {
    Names strings;
    bool is_phonetic = false;
    XmlWalk walk;
    walk.start = [&](std::string_view name, Facts&) {
        if (name == "si") strings.emplace_back();
        is_phonetic = name == "rPh" || (is_phonetic && name != "si");
    };
    walk.end = [&](std::string_view name, const std::string& text) {
        if (name == "t" && !is_phonetic && !strings.empty()) strings.back() += text;
    };
    walk.over(xml);
    return strings;
}

/// From 1, of a reference such as AB12.
std::size_t column_in(std::string_view reference) {
    std::size_t column = 0;
    for (const char letter : reference) column = letter >= 'A' ? 26 * column + letter - 'A' + 1 : column;
    return column;
}

std::vector<Sheet> read_xlsx(Archive& archive) {
    Facts paths;
    std::vector<std::pair<std::string, std::string>> listed;
    XmlWalk walk;
    walk.start = [&](std::string_view name, Facts& with) {
        if (name == "Relationship")
            paths[with["Id"]] = with["Target"].starts_with('/') ? with["Target"].substr(1) : "xl/" + with["Target"];
        if (name == "sheet") listed.emplace_back(with["name"], with["id"]);
    };
    for (const char* part : {"xl/_rels/workbook.xml.rels", "xl/workbook.xml"}) walk.over(archive.unpack(part));
    const Names strings = shared_strings(archive.unpack("xl/sharedStrings.xml"));
    const auto durations = duration_styles(archive.unpack("xl/styles.xml"));

    Sheets sheets;
    std::size_t row = 0, column = 0;
    std::string type, value;
    bool is_duration = false;
    walk.start = [&](std::string_view name, Facts& with) {
        if (name == "row") std::tie(row, column) = std::pair(whole_in(with["r"], static_cast<double>(row + 1)), 0);
        std::string letters;
        if (std::size_t first = 0, last = 0;
            name == "mergeCell" &&
            RE2::FullMatch(with["ref"], R"(([A-Z]+)(\d+):[A-Z]+(\d+))", &letters, &first, &last) && last > first)
            sheets.fill_down(first - 1, column_in(letters) - 1, last - first + 1);
        if (name != "c") return;
        column = with["r"].empty() ? column + 1 : column_in(with["r"]);
        std::tie(type, value, is_duration) = std::tuple(with["t"], "", durations.contains(whole_in(with["s"], 0)));
    };
    walk.end = [&](std::string_view name, const std::string& text) {
        if (name == "v" || name == "t") value += text;
        if (name != "c" || value.empty()) return;
        const double number = to_number(type.empty() || type == "n" ? value : "").value_or(NAN);
        sheets.set(row - 1, column - 1,
                   type == "s"          ? strings.at(whole_in(value, 0))
                   : type == "b"        ? (value == "0" ? "false" : "true")
                   : std::isnan(number) ? value
                   : is_duration        ? fmt::format("{:.12g} s", number * 86400)
                                        : fmt::format("{:.15g}", number));
    };
    for (const auto& [name, id] : listed) {
        sheets.all.push_back({name});
        row = 0;
        walk.over(archive.unpack(paths[id]));
    }
    return std::move(sheets.all);
}

std::vector<Sheet> read_ods(Archive& archive) {
    Sheets sheets;
    std::size_t row = 0, column = 0, rows = 1, columns = 1, merged_rows = 1;
    std::string value, words;
    bool is_comment = false;
    XmlWalk walk;
    walk.start = [&](std::string_view name, Facts& with) {
        if (name == "table") sheets.all.push_back({with["name"]}), row = 0;
        if (name == "table-row") rows = whole_in(with["number-rows-repeated"], 1), column = 0;
        is_comment |= name == "annotation";
        if (!name.ends_with("table-cell")) return;
        columns = whole_in(with["number-columns-repeated"], 1);
        merged_rows = whole_in(with["number-rows-spanned"], 1);
        words.clear();
        value = with["value-type"] == "string" ? "" : with["value"] + with["boolean-value"];
        double hours = 0, minutes = 0, seconds = 0;
        if (RE2::FullMatch(with["time-value"], R"(PT(\d+)H(\d+)M([\d.]+)S)", &hours, &minutes, &seconds))
            value = fmt::format("{:.12g} s", 3600 * hours + 60 * minutes + seconds);
    };
    walk.end = [&](std::string_view name, const std::string& text) {
        if (!is_comment) words += name == "p" || name == "s" ? text + " " : text;
        is_comment &= name != "annotation";
        if (name == "table-row") row += rows;
        if (!name.ends_with("table-cell")) return;
        const std::string_view cell = value.empty() ? trim(words) : value;
        for (std::size_t k = 0; k < rows * columns && !cell.empty(); ++k)
            sheets.set(row + k / columns, column + k % columns, cell);
        sheets.fill_down(row, column, merged_rows);
        column += columns;
    };
    walk.over(archive.unpack("content.xml"));
    return std::move(sheets.all);
}

}  // namespace

std::vector<Sheet> read_workbook(std::string_view bytes) {
    Archive archive(bytes);
    if (archive.has("xl/workbook.xml")) return read_xlsx(archive);
    if (archive.has("content.xml")) return read_ods(archive);
    throw InputError("it is an archive, but no spreadsheet. " + known_formats);
}

}  // namespace isoscope
