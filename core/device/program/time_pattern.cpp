#include "core/device/program/time_pattern.hpp"

#include <re2/re2.h>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

constexpr const char* any_number = R"(\d+(?:[.:]\d+)*(?:[eEdD][-+]?\d+)?|\.\d+)";

/// The words as they are, with any spacing, and with any value for their numbers.
std::string pattern_of_words(std::string_view text) {
    std::string pattern(text);
    RE2::GlobalReplace(&pattern, any_number, "0");
    RE2::GlobalReplace(&pattern, R"([\\^$.|?*+()\[\]{}])", R"(\\\0)");
    RE2::GlobalReplace(&pattern, R"(\s+)", R"(\\s+)");
    RE2::GlobalReplace(&pattern, "0", R"(\\S+)");
    return pattern;
}

}  // namespace

std::string pattern_for_number(std::string_view line, std::size_t place) {
    const RE2 number(std::string("(") + any_number + ")");
    re2::StringPiece found;
    for (re2::StringPiece rest(line.data(), line.size()); RE2::FindAndConsume(&rest, number, &found);) {
        const auto start = static_cast<std::size_t>(found.data() - line.data());
        if (place < start || place > start + found.size()) continue;
        const std::string_view before = trim(line.substr(0, start));
        const bool has_words = RE2::PartialMatch(std::string(before), R"(\pL)");
        const std::string_view after = line.substr(start + found.size());
        // Without words before it, only the whole line tells it from other numbers.
        return has_words ? pattern_of_words(before) + R"(\s*([\d.]+))"
                         : "^\\s*" + pattern_of_words(before) + R"(\s*([\d.]+)\S*\s*)" +
                               pattern_of_words(trim(after.substr(std::min(after.find(' '), after.size())))) + "\\s*$";
    }
    return {};
}

}  // namespace isoscope
