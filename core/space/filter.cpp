#include "core/space/filter.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

using Relation = Condition::Relation;

std::vector<double> numbers_if_any(const std::string& text) {
    try {
        return parse_reals(text, "the value");
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace

bool Condition::holds(const Cell& cell) const {
    const auto* words = std::get_if<std::string>(&cell);
    if (relation == Relation::contains) {
        if (words != nullptr) return lower(*words).find(text) != std::string::npos;
        return std::holds_alternative<std::int64_t>(cell) && display(cell) == text;
    }
    const auto number = words != nullptr ? to_number(*words) : number_in(cell);
    const bool is_equal = number ? std::ranges::count(numbers, *number) > 0 : lower(display(cell)) == text;
    if (relation == Relation::equal || relation == Relation::unequal) return is_equal == (relation == Relation::equal);
    if (!number) return false;
    if (is_equal) return relation == Relation::at_most || relation == Relation::at_least;
    return (*number < numbers.front()) == (relation == Relation::less || relation == Relation::at_most);
}

Condition parse_condition(std::string_view text) {
    static const Names signs{"=", "!=", "<", "<=", ">", ">="};
    const auto start = std::min(text.find_first_of("=<>!"), text.size());
    const auto written = text.substr(start, text.substr(start).find('=', 1) == 1 ? 2 : 1);
    const auto sign = std::ranges::find(signs, written == "==" ? "=" : written);
    if (sign == signs.end())
        throw InputError(fmt::format("'{}': write COLUMN=VALUE, or the same with !=, <, <=, > or >=", text));
    Condition condition{std::string(trim(text.substr(0, start))), static_cast<Relation>(sign - signs.begin()),
                        lower(trim(text.substr(start + written.size())))};
    condition.typed = text;
    // A comma may be a decimal mark, and a colon part of a name, so neither makes a list here.
    if (condition.text.find_first_of(",:") == std::string::npos) condition.numbers = numbers_if_any(condition.text);
    if (condition.relation > Relation::unequal && condition.numbers.empty())
        throw InputError(fmt::format("{}{} takes one number, not '{}'", condition.column, written, condition.text));
    return condition;
}

Filter parse_filter(const std::string& text) {
    constexpr std::size_t most_characters = 1000;
    if (text.size() > most_characters)
        throw InputError(fmt::format("a filter has at most {} characters", most_characters));
    static const std::regex spaced(R"(\s*(<=|>=|!=|<|>|=)\s*)");
    static const std::regex comparison(R"(\w+(<|>|=|!=).*)");
    Filter filter;
    for (const std::string& term : split(std::regex_replace(text, spaced, "$1"), ' ')) {
        if (std::regex_match(term, comparison)) {
            Condition& condition = filter.emplace_back(parse_condition(term));
            condition.numbers = numbers_if_any(condition.text);
        } else if (!term.empty()) {
            filter.push_back({"", Relation::contains, lower(term), {}, term});
        }
    }
    return filter;
}

}  // namespace isoscope
