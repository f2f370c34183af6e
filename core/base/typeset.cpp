#include "core/base/typeset.hpp"

#include <cctype>
#include <charconv>
#include <optional>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

bool starts_with_digit(std::string_view text) {
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
}

std::optional<double> take_unsigned(std::string_view& text) {
    if (!starts_with_digit(text)) return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc()) return std::nullopt;
    // A full stop after a number ends the sentence.
    text.remove_prefix(end - text.begin() - (end[-1] == '.' ? 1 : 0));
    return value;
}

/// After a caret: 2, -0.5 or (3/2). Any other exponent is left in the text.
std::optional<double> take_exponent(std::string_view& text) {
    std::string_view rest = text;
    const bool has_brackets = take_prefix(rest, "(");
    const double sign = take_prefix(rest, "-") ? -1 : 1;
    const auto top = take_unsigned(rest);
    const auto bottom = has_brackets && take_prefix(rest, "/") ? take_unsigned(rest) : 1.0;
    if (!top || !bottom || *bottom == 0 || *top / *bottom >= 999 || (*top > 0 && *top / *bottom < 1e-3) ||
        (has_brackets && !take_prefix(rest, ")")) || rest.starts_with('^'))
        return std::nullopt;
    text = rest;
    return sign * *top / *bottom;
}

std::string raised_number(double exponent) {
    std::string raised;
    for (const char c : fmt::format("{:.3g}", exponent))
        raised += c == '-' ? "⁻" : c == '.' ? "·" : superscript(c - '0');
    return raised;
}

std::string three_digits(double value) {
    std::string digits = fmt::format("{:.3g}", value);
    const std::size_t mark = digits.find('e');
    if (mark == std::string::npos) return digits;
    return fmt::format("{} × 10{}", digits.substr(0, mark), superscript(std::stoi(digits.substr(mark + 1))));
}

}  // namespace

std::string typeset(std::string_view formula) {
    const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    std::string set;
    while (!formula.empty()) {
        const std::string_view before = formula;
        if (const auto number = take_unsigned(formula)) {
            const std::string_view digits = before.substr(0, before.size() - formula.size());
            const bool is_exact = digits.find_first_of(".eE") == std::string_view::npos && !formula.starts_with("·");
            const std::string rounded = is_exact ? std::string(digits) : three_digits(*number);
            set += formula.starts_with('^') && rounded.find(' ') != std::string::npos ? "(" + rounded + ")" : rounded;
        } else if (is_in_name(formula.front())) {
            while (!formula.empty() && is_in_name(formula.front())) formula.remove_prefix(1);
            const std::string_view name = before.substr(0, before.size() - formula.size());
            set += name == "log2" ? "log₂" : name;
        } else if (take_prefix(formula, "^")) {
            const auto exponent = take_exponent(formula);
            set += exponent ? raised_number(*exponent) : "^";
        } else if (take_prefix(formula, "·") || take_prefix(formula, " * ") || take_prefix(formula, "*")) {
            set += starts_with_digit(formula) || formula.starts_with('-') || formula.starts_with('.') ? " × " : " ";
        } else if (take_prefix(formula, " - ")) {
            set += " − ";
        } else {
            set += formula.front();
            formula.remove_prefix(1);
        }
    }
    return set;
}

}  // namespace isoscope
