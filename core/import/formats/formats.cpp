#include "core/import/formats/formats.hpp"

#include <fstream>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/delimited.hpp"
#include "core/import/formats/json_text.hpp"
#include "core/import/formats/spreadsheet.hpp"

namespace isoscope {

// Each is in the file of its name.
#define FORMATS(each)                                                                                     \
    each(extrap_text) each(extrap_json) each(gearshifft) each(google_benchmark) each(hyperfine) each(osu) \
        each(intel_mpi) each(sacct)
#define DECLARE(name) FormatReader read_##name;
#define LIST(name) read_##name,
FORMATS(DECLARE)

std::string read_text(const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    const std::string name = path.string();
    if (!fs::exists(path)) throw InputError(name + ": no such file");
    if (fs::is_directory(path)) throw InputError(name + " is a folder");
    const auto too_large = [&] {
        return InputError(fmt::format("{} is larger than the limit of {}", name, format_bytes(max_table_bytes)));
    };
    if (fs::is_regular_file(path) && fs::file_size(path) > max_table_bytes) throw too_large();
    if (looks_like_study(path)) throw InputError(name + " is a study, where a text file is needed");
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("cannot read " + name);
    // In pieces, because a pipe does not tell its size.
    std::string text;
    read_in_pieces(file, [&](std::string_view piece) {
        text += piece;
        if (text.size() > max_table_bytes) throw too_large();
    });
    return text;
}

DataTable parse_table(std::string_view text, const std::string& source, const std::string& sheet) {
    if (text.starts_with("PK\3\4")) return parse_spreadsheet(text, source, sheet);
    if (text.starts_with("\xD0\xCF\x11\xE0"))
        throw InputError(source + " is an old or encrypted workbook: save it as xlsx, ods or CSV");
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.find('\0') != std::string_view::npos)
        throw InputError(source + " is not UTF-8 text: save it as CSV in UTF-8");
    if (trim(text).empty()) throw InputError(source + " is empty");
    try {
        for (FormatReader* read : {FORMATS(LIST)}) {
            if (auto table = read(text, source)) return std::move(*table);
        }
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        throw InputError(fmt::format("{} is JSON of a format that is not read, or is damaged ({:.200}). {}", source,
                                     what.substr(what.find(' ') + 1), known_formats));
    }
    if (const std::string_view start = trim(text);
        start.starts_with('{') || start.starts_with("[[") || start.starts_with("[{")) {
        parse_json(text, source);
        throw InputError(source + " is JSON of a format that is not read. " + known_formats);
    }
    return parse_delimited(text, source);
}

DataTable read_table(const std::filesystem::path& path, const std::string& sheet) {
    return parse_table(read_text(path), path.string(), sheet);
}

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    for (line = trim(line); !line.empty(); line = trim(line.substr(words.back().size())))
        words.push_back(line.substr(0, line.find_first_of(" \t")));
    return words;
}

}  // namespace isoscope
