#include "core/device/program/printed_time.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "core/import/formats/duration_text.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/space/heading.hpp"

namespace isoscope {
namespace {

/// A number is sought this many characters to each side of the group.
constexpr std::size_t widest_time = 40;

std::string_view text_between(const char* begin, const char* end) {
    return {begin, static_cast<std::size_t>(std::max<std::ptrdiff_t>(end - begin, 0))};
}

/// The part of the line that the number may reach over. A comma or a colon that the pattern names is a separator.
std::string_view surroundings(const TimeMatch& match, std::string_view pattern) {
    std::string_view before = text_between(match.line.begin(), match.group.begin());
    std::string_view after = text_between(match.group.end(), match.line.end()).substr(0, widest_time);
    before.remove_prefix(before.size() - std::min(before.size(), widest_time));
    const auto stop_at = [&](std::string_view mark, bool on_left, bool on_right) {
        if (const std::size_t at = before.rfind(mark); on_left && at != std::string_view::npos)
            before.remove_prefix(at + mark.size());
        if (on_right) after = after.substr(0, after.find(mark));
    };
    const auto has = [](std::string_view text, char mark) { return text.find(mark) != std::string_view::npos; };
    stop_at("..", true, true);
    stop_at(",", has(pattern, ','), has(pattern, ','));
    stop_at(":", has(pattern, ':') && has(text_between(match.whole.begin(), match.group.begin()), ':'),
            has(pattern, ':') && has(text_between(match.group.end(), match.whole.end()), ':'));
    return text_between(before.begin(), after.end());
}

/// The group without punctuation, and with the rest of any number that it cuts through.
std::string_view whole_number(const TimeMatch& match, std::string_view pattern) {
    static const RE2 number(R"(((?:(?:\d+-)?\d+:)?\d+:[0-5]\d(?:[.,]\d+)?\b|(?:\d+ ?h ?)?(?:\d+ ?m(?:in)? ?)?)"
                            R"((?:\d+(?:[.,]\d+)*|\.\d+)(?:\.?[eEdD][-+]?\d+)?))",
                            RE2::Latin1);
    std::string_view group = match.group;
    group.remove_prefix(std::min(group.find_first_not_of(" \t([=\"'"), group.size()));
    group = group.substr(0, group.find_last_not_of(" \t)].,;\"'") + 1);
    const std::string_view around = surroundings(match, pattern);
    for (re2::StringPiece rest(around.data(), around.size()), found; RE2::FindAndConsume(&rest, number, &found);) {
        if (found.end() > group.begin() && found.begin() < group.end())
            group = text_between(std::min(found.begin(), group.begin()), std::max(found.end(), group.end()));
    }
    return group;
}

/// The word that follows, if it is joined to the number or is a unit of time.
/// There is no answer for "2 minutes 5 seconds", of which it would be only a part.
std::optional<std::string> unit_after(std::string_view after) {
    static const RE2 word(R"(^([ \t]*[(\[]?)([A-Za-z\x80-\xff]+)([\w]?)[ \t]*([:=]?)(\d?))", RE2::Latin1);
    std::string gap, unit, joined, assigns, digit;
    if (!RE2::PartialMatch(std::string(after.substr(0, widest_time)), word, &gap, &unit, &joined, &assigns, &digit))
        return "";
    // In "1.5 min 1.2 max 1.9" and "1.5 h = 0.01", the word belongs to the next number.
    const double scale = seconds_in(unit).value_or(0);
    const bool is_followed = scale > 1 && !(assigns + digit).empty();
    if (is_followed && unit != "min" && unit != "h") return std::nullopt;
    const bool is_label = !joined.empty() || is_followed || assigns == "=";
    return gap.empty() || (scale > 0 && !is_label) ? unit : "";
}

/// As in "Time (ms): " or "time_ms=".
std::optional<double> unit_before(std::string_view before) {
    const std::size_t end = before.find_last_not_of(" \t:=.");
    if (end == std::string_view::npos || before.substr(end).find_first_of(":=)]") == std::string_view::npos)
        return std::nullopt;
    const std::size_t start = end - std::min(end, widest_time);
    return seconds_in(name_and_unit(before.substr(start, end + 1 - start)).second);
}

/// With either decimal mark, unless a comma could as well group thousands.
std::optional<double> printed_number(std::string_view text) {
    const auto with_point = read_number(text, '.');
    const auto with_comma = read_number(text, ',');
    if (with_point && with_comma && with_point != with_comma && text.find('.') == std::string_view::npos)
        return std::nullopt;
    return with_point ? with_point : with_comma;
}

double last_digit_of(const std::string& number) {
    static const RE2 parts(R"((?:[.,](\d*))?(?:[eEdD]([-+]?\d+))?$)");
    std::string decimals, exponent;
    RE2::PartialMatch(number, parts, &decimals, &exponent);
    return std::pow(10, std::atof(exponent.c_str()) - static_cast<double>(decimals.size()));
}

}  // namespace

PrintedTime read_printed_time(const TimeMatch& match, std::string_view pattern, const std::string& unit) {
    PrintedTime unclear{.doubt = "found what is not clearly a time"};
    if (match.group.empty()) return unclear;
    const std::string_view text = whole_number(match, pattern);
    const std::string number(text);
    const auto suffix = unit_after(text_between(text.end(), match.line.end()));
    if (!suffix) return unclear;
    const auto given = seconds_in(unit);

    auto duration = duration_in(number);
    if (!duration) duration = duration_in(number + *suffix);
    if (duration && duration->scale == 0) {
        if (unit != "s" && unit != "min")
            return {.doubt = "found a time that may end in seconds or in minutes: give --time-unit"};
        duration = {duration->seconds * given.value_or(1), duration->number, given.value_or(1)};
    }
    if (!duration) {
        if (!suffix->empty() && !given) return {.doubt = "found a number with an unknown unit: give --time-unit"};
        duration = {0, number, unit_before(text_between(match.line.begin(), text.begin())).value_or(given.value_or(1))};
    }
    const auto value = printed_number(duration->number);
    const bool is_negative = text_between(match.line.begin(), text.begin()).ends_with(" -");
    if (!value || *value < 0 || is_negative) return unclear;
    return {duration->seconds + *value * duration->scale, last_digit_of(duration->number) * duration->scale / 2};
}

}  // namespace isoscope
