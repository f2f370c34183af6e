#include "core/base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/chrono.h>

#include "core/base/error.hpp"

namespace isoscope {
namespace {

bool is_alphanumeric(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    const auto first = text.find_first_not_of(space);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return result;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0;;) {
        const auto end = text.find(separator, start);
        parts.emplace_back(trim(text.substr(start, end - start)));
        if (end == std::string_view::npos) return parts;
        start = end + 1;
    }
}

std::string_view take_line(std::string_view& text) {
    const auto end = std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
    const auto line = text.substr(0, end);
    text.remove_prefix(std::min<std::size_t>(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
    return line;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::optional<double> to_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::string one_of(std::string_view value, const std::vector<std::string>& choices, std::string_view what) {
    std::string wanted = lower(trim(value));
    if (std::ranges::find(choices, wanted) == choices.end()) {
        throw InputError(fmt::format("unknown {} '{}': choose from {}", what, value, join(choices, ", ")));
    }
    return wanted;
}

std::string format_seconds(double seconds) {
    constexpr std::array units{"s", "ms", "µs", "ns", "ps"};
    std::size_t unit = 0;
    for (; seconds > 0 && seconds < 0.9995 && unit + 1 < units.size(); ++unit) seconds *= 1000;
    if (seconds >= 999.5 && seconds < 1e6) return fmt::format("{:.0f} {}", seconds, units.at(unit));
    return fmt::format("{:.3g} {}", seconds, units.at(unit));
}

std::string format_duration(double seconds) {
    if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
    if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
    return fmt::format("{:.1f} h", seconds / 3600);
}

std::string utc_now() {
    return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

std::string format_bytes(double bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    std::size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1024;
    return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

std::string format_size(double size) {
    int exponent = 0;
    if (size >= 1024 && std::frexp(size, &exponent) == 0.5) return "2" + superscript(exponent - 1);
    if (size >= 100 && size < 1e7) return fmt::format("{:.0f}", size);
    return fmt::format("{:.3g}", size);
}

std::string about_size(double size, int digits) {
    int exponent = 0;
    const bool is_exact = std::frexp(size, &exponent) == 0.5 && size < 1e6;
    const double rounded = is_exact ? size : to_number(fmt::format("{:.{}g}", size, digits)).value_or(size);
    if (rounded < 1000 || rounded >= 1e9) return fmt::format("{:.3g}", rounded);
    std::string text = fmt::format("{:.0f}", rounded);
    for (auto place = std::ssize(text) - 3; place > 0; place -= 3) text.insert(place, ",");
    return text;
}

std::string superscript(int exponent) {
    constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string result;
    for (const char c : std::to_string(exponent)) result += c == '-' ? "⁻" : digits.at(c - '0');
    return result;
}

std::string slug(std::string_view text) {
    std::string result;
    for (const char c : lower(text)) {
        const bool other_script = static_cast<unsigned char>(c) >= 0x80;
        if (is_alphanumeric(c) || other_script) {
            result += c;
        } else if (!result.empty() && result.back() != '-') {
            result += '-';
        }
    }
    if (result.ends_with('-')) result.pop_back();
    return result.empty() ? "unnamed" : result;
}

std::string shell_quote(std::string_view text) {
    const auto plain = [](char c) {
        return is_alphanumeric(c) || std::string_view("_-+=/.,:@").find(c) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
    std::string result = "'";
    for (const char c : text) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return result + "'";
}

std::string without_controls(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return static_cast<unsigned char>(c) < 0x20; }, ' ');
    return text;
}

}  // namespace isoscope
