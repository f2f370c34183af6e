#include "core/study/point_query.hpp"

#include <algorithm>
#include <functional>
#include <regex>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

using Test = std::function<bool(const Point&)>;

Test contains(const std::string& word) {
    return [word](const Point& point) {
        return std::ranges::any_of(point_columns(), [&](const PointColumn& column) {
            const Cell cell = column.value(point);
            if (const auto* whole = std::get_if<std::int64_t>(&cell)) return std::to_string(*whole) == word;
            const auto* text = std::get_if<std::string>(&cell);
            return text != nullptr && column.name != "measured_at" && lower(*text).find(word) != std::string::npos;
        });
    };
}

Test comparison(const std::string& name, const std::string& relation, const std::string& wanted) {
    std::vector<std::string> names;
    for (const PointColumn& column : point_columns()) names.push_back(column.name);
    const auto value = std::ranges::find(point_columns(), one_of(name, names, "column"), &PointColumn::name)->value;
    const bool is_equality = relation == "=" || relation == "!=";
    std::vector<double> numbers;
    try {
        numbers = parse_reals(wanted, name);
    } catch (const InputError&) {
        if (!is_equality) throw;
    }
    if (!is_equality && numbers.size() != 1)
        throw InputError(fmt::format("{}{} takes one number, not '{}'", name, relation, wanted));
    return [=](const Point& point) {
        const Cell cell = value(point);
        const auto number = number_in(cell);
        if (is_equality) {
            const bool equal = number ? std::ranges::count(numbers, *number) > 0 : lower(display(cell)) == wanted;
            return equal == (relation == "=");
        }
        if (!number) return false;
        return *number == numbers.front() ? relation.size() == 2 : (*number < numbers.front()) == (relation[0] == '<');
    };
}

std::vector<Test> parse_filter(const std::string& filter) {
    constexpr std::size_t most_characters = 1000;
    if (filter.size() > most_characters)
        throw InputError(fmt::format("a filter has at most {} characters", most_characters));
    static const std::regex spaced(R"(\s*(<=|>=|!=|<|>|=)\s*)");
    static const std::regex term(R"((\w+)(<=|>=|!=|<|>|=)(.*))");
    std::vector<Test> tests;
    for (const std::string& word : split(std::regex_replace(lower(filter), spaced, "$1"), ' ')) {
        if (std::smatch parts; std::regex_match(word, parts, term)) {
            tests.push_back(comparison(parts[1], parts[2], parts[3]));
        } else if (!word.empty()) {
            tests.push_back(contains(word));
        }
    }
    return tests;
}

}  // namespace

std::vector<std::size_t> select_points(std::span<const Point> points, const PointQuery& query) {
    const auto tests = parse_filter(query.filter);
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (std::ranges::all_of(tests, [&](const Test& test) { return test(points[i]); })) rows.push_back(i);
    }
    if (query.sort_column < 0) return rows;

    std::vector<Cell> keys(points.size());
    for (const std::size_t row : rows) {
        keys[row] = point_columns().at(query.sort_column).value(points[row]);
        if (const auto number = number_in(keys[row])) keys[row] = *number;
    }
    std::ranges::stable_sort(rows, [&](std::size_t a, std::size_t b) {
        if (keys[a].index() != keys[b].index()) return keys[a].index() > keys[b].index();
        return query.descending ? keys[b] < keys[a] : keys[a] < keys[b];
    });
    return rows;
}

}  // namespace isoscope
