#include "core/import/formats/number_text.hpp"

#include <algorithm>
#include <array>
#include <string>

#include <boost/algorithm/string/replace.hpp>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// "1 234 567" without its marks; empty unless the groups are well formed.
std::string ungroup(std::string_view whole, char mark) {
    const auto groups = split(whole, mark);
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const std::string& group = groups[i];
        if (!is_digits(group) || (i == 0 ? group.size() > 3 || group.front() == '0' : group.size() != 3)) return {};
    }
    return join(groups, "");
}

}  // namespace

std::optional<double> read_number(std::string_view text, char decimal) {
    if (is_digits(text) || decimal == '.') {
        if (const auto plain = to_number(text)) return plain;
    }
    std::string spelled = lower(text);
    for (const char* space : {"\u00A0", "\u202F", "\u2009", "\u2019", "'", "_"})
        boost::replace_all(spelled, space, " ");
    boost::replace_all(spelled, "\u2212", "-");
    std::ranges::replace(spelled, 'd', 'e');
    spelled = trim(spelled);

    const std::size_t start = spelled.starts_with('-') || spelled.starts_with('+') ? 1 : 0;
    const std::size_t end = std::min(spelled.find_first_of(std::string{decimal, 'e'}), spelled.size());
    const char thousands = decimal == '.' ? ',' : '.';
    std::string whole = spelled.substr(start, end - start);
    std::string rest = spelled.substr(end);
    if (rest.find(thousands) != std::string::npos) return std::nullopt;
    if (const auto mark = whole.find_first_of(std::string{thousands, ' '}); mark != std::string::npos) {
        whole = ungroup(whole, whole[mark]);
        if (whole.empty()) return std::nullopt;
    }
    std::ranges::replace(rest, decimal, '.');
    return to_number(spelled.substr(0, start) + whole + rest);
}

bool could_be_number(std::string_view text) {
    return read_number(text, '.') || read_number(text, ',');
}

bool is_missing(std::string_view text) {
    constexpr std::array words{"", "-", "na", "n/a", "#n/a", "nan", "null", "none"};
    return text.size() <= 4 && std::ranges::find(words, lower(text)) != words.end();
}

}  // namespace isoscope
