#include "core/import/formats/json_text.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// The library's own hook for this makes parsing a long array quadratic.
void check_depth(std::string_view text, const std::string& source) {
    int depth = 0;
    bool is_quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\\') ++i;
        is_quoted ^= c == '"';
        if (!is_quoted) depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
        if (depth > max_json_depth)
            throw InputError(fmt::format("{} is nested more than {} deep", source, max_json_depth));
    }
}

}  // namespace

Json parse_json(std::string_view text, const std::string& source) {
    if (text.size() > max_json_bytes)
        throw InputError(
            fmt::format("{} is larger than the limit of {} for JSON", source, format_bytes(max_json_bytes)));
    check_depth(text, source);
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        throw InputError(fmt::format("{} is no valid JSON: {:.200}", source, what.substr(what.find(' ') + 1)));
    }
}

std::string cell_text(const Json& value) {
    if (value.is_structured()) throw InputError("a parameter's value is a list or an object");
    return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

bool has_json_key(std::string_view text, std::string_view key) {
    return trim(text).starts_with('{') && text.find(fmt::format("\"{}\"", key)) != std::string_view::npos;
}

}  // namespace isoscope
