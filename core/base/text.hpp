// Small conversions between values and the words that people read and type. None depends on the locale.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isoscope {

using Names = std::vector<std::string>;
using Warnings = std::vector<std::string>;
using Facts = std::map<std::string, std::string>;

std::string_view trim(std::string_view text);
/// With a space for each control character.
std::string without_controls(std::string text);
std::string lower(std::string_view text);
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);
/// The trimmed parts between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
/// Removes the first line from a text, and returns it without its end.
std::string_view take_line(std::string_view& text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// A finite number with a decimal point and an optional exponent, filling all of `text`.
std::optional<double> to_number(std::string_view text);

/// `value` in lower case, if that is one of `choices`; otherwise an InputError that lists them.
std::string one_of(std::string_view value, const std::vector<std::string>& choices, std::string_view what);

std::string format_seconds(double seconds);
/// Rounded for a progress display: "45 s", "12 min".
std::string format_duration(double seconds);
/// ISO 8601.
std::string utc_now();
std::string format_bytes(double bytes);
/// A problem size, with large powers of two written as 2²⁰.
std::string format_size(double size);
/// Rounded to so many significant digits, for a sentence: "38,000". A power of two below a million stays exact.
std::string about_size(double size, int digits = 3);
std::string superscript(int exponent);

/// A file name made of the text's letters and digits.
std::string slug(std::string_view text);
/// One word for a POSIX shell.
std::string shell_quote(std::string_view text);

}  // namespace isoscope
