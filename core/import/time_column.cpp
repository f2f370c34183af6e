#include "core/import/time_column.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/import/formats/duration_text.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/import/heading_words.hpp"

namespace isoscope {
namespace {

/// Far more than any time or heading needs, and little enough for std::regex's recursion.
constexpr std::size_t longest_text = 300;

bool is_time_like(const std::string& words) {
    return meaning_of(words).role == Role::time;
}

InputError doubtful_unit(const DataTable& table, const std::string& text, const std::string& unit) {
    return InputError(
        fmt::format("{}: '{}' in '{}' may be the unit of time, or not: give --time-unit", table.source, unit, text));
}

/// Inside a heading: "Time (ms) avg", "time_ms_avg" or "ns/op". Out of brackets, "min" is a minimum.
std::optional<double> unit_in_heading(const DataTable& table, const std::string& heading) {
    static const std::regex word(R"(([(\[]?)([^-_/ ,()\[\]]+)([)\]/]?))");
    const std::string text = lower(heading.substr(0, longest_text));
    for (std::sregex_iterator found(text.begin(), text.end(), word), end; found != end; ++found) {
        const auto scale = seconds_in(found->str(2));
        const bool is_bracketed = found->length(1) > 0 && found->length(3) > 0;
        if (!scale || (*scale > 1 && !is_bracketed)) continue;
        if (*scale == 1 || found->length(3) > 0 || is_time_like(text.substr(0, found->position()))) return scale;
        throw doubtful_unit(table, heading, found->str(2));
    }
    return std::nullopt;
}

/// A heading such as "p=4" says nothing of what its column holds, so the title or a column of units may.
void refuse_other_quantity(const DataTable& table) {
    Names texts = split(table.title, '\n');
    if (const auto units = table.find("unit"); units && !table.lines.empty())
        texts.push_back(table.columns[*units].cells.front());
    if (contains_any(lower(table.title), {"time", "timing", "latency", "elapsed", "duration"})) return;
    for (std::string text : texts) {
        std::ranges::replace_if(
            text, [](char c) { return c == '(' || c == ')' || c == '[' || c == ']'; }, ' ');
        const Names words = split(lower(trim(text)), ' ');
        if (!words.empty() && (std::ranges::any_of(words,
                                                   [](const auto& word) {
                                                       return word.find('/') != std::string::npos &&
                                                              meaning_of(word).role == Role::rate;
                                                   }) ||
                               (words.size() < 3 && meaning_of(words.back()).role >= Role::rate &&
                                meaning_of(words.back()).role <= Role::result)))
            throw InputError(
                fmt::format("{}: '{:.60}' suggests that its values are no times: name its columns with --rate if more "
                            "is faster, or give --time-unit, which is none for what is no time",
                            table.source, trim(text)));
    }
}

std::optional<double> stated_scale(const DataTable& table, std::size_t column, const std::string& given_unit) {
    if (!given_unit.empty()) return seconds_in(given_unit);
    if (const auto scale = table.seconds_per_unit(column)) return scale;
    const std::string& heading = table.columns[column].heading;
    if (const auto scale = seconds_in(split(table.unit(column) + "/", '/').front())) return scale;
    if (!table.unit(column).empty())
        throw InputError(
            fmt::format("{}: '{}' is no known unit of time: give --time-unit", table.source, table.unit(column)));
    return unit_in_heading(table, heading);
}

std::string checked(const std::string& given_unit) {
    return given_unit.empty() ? "" : one_of(given_unit, time_units, "time unit");
}

}  // namespace

std::optional<double> unit_in_title(const DataTable& table) {
    static const std::regex phrase(
        R"((\w*) *(?:are |is )?(?:(?:\bin +|[:=] *)([^ ,.;:()\[\]]+)|[(\[]([^ ()\[\]]+)[)\]]|\b([a-z]+seconds)))");
    std::optional<double> stated;
    for (std::string_view rest = table.title; !rest.empty();) {
        const std::string line = lower(take_line(rest).substr(0, longest_text));
        for (std::sregex_iterator found(line.begin(), line.end(), phrase), end; found != end; ++found) {
            const std::string unit = found->str(2) + found->str(3) + found->str(4);
            const bool is_of_times = is_time_like(found->str(1)) || found->str(1).starts_with("unit");
            const auto scale = seconds_in(unit);
            if (!scale) continue;
            if ((*scale != 1 && !is_of_times) || unit == "min" || stated.value_or(*scale) != *scale)
                throw doubtful_unit(table, line, unit);
            stated = scale;
        }
    }
    return stated;
}

void refuse_time_unit(const std::string& given_unit, const std::string& source) {
    if (!given_unit.empty()) throw InputError(source + " has its own unit of time: leave --time-unit out");
}

std::optional<double> time_scale(const DataTable& table, std::size_t column, const std::string& given_unit) {
    if (table.knows_unit) refuse_time_unit(given_unit, table.source);
    const std::string unit = checked(given_unit);
    if (unit == "none") return std::nullopt;
    if (table.columns[column].is_ours) return table.seconds_per_unit(column);
    const auto stated = stated_scale(table, column, unit);
    if (!stated && !is_time_like(table.bare_name(column))) refuse_other_quantity(table);
    return stated ? stated : unit_in_title(table);
}

std::optional<std::size_t> unit_column(const DataTable& table) {
    for (std::size_t c = 0; c < table.columns.size() && !table.is_formatted; ++c) {
        const std::string name = lower(table.columns[c].heading);
        if ((name == "unit" || name == "units" || name == "time_unit" || name == "time unit") &&
            std::ranges::any_of(table.columns[c].cells,
                                [](const std::string& cell) { return seconds_in(cell).has_value(); }))
            return c;
    }
    return std::nullopt;
}

bool is_duration(const std::string& cell) {
    return duration_in(cell).has_value();
}

void read_units_in_rows(DataTable& table, std::size_t column, const std::string& given_unit) {
    const std::string unit = checked(given_unit);
    DataTable::Column& times = table.columns[column];
    const auto found = unit_column(table);
    const auto* units = found && !table.seconds_per_unit(column) ? &table.columns[*found].cells : nullptr;
    if (table.is_formatted || times.is_ours || unit == "none" ||
        (units == nullptr && std::ranges::none_of(times.cells, is_duration)))
        return;
    const auto stated = unit.empty() ? table.seconds_per_unit(column) : seconds_in(unit);
    const bool has_hours =
        std::ranges::any_of(times.cells, [](const std::string& cell) { return std::ranges::count(cell, ':') == 2; });
    const std::string layout = table.unit(column);
    std::vector<Duration> durations;
    for (std::size_t row = 0; row < times.cells.size(); ++row) {
        std::string& cell = times.cells[row];
        const auto unclear = [&](const char* doubt) {
            return InputError(fmt::format("{}: '{}' in column '{}' {}", table.place(row), cell, times.heading, doubt));
        };
        auto duration = duration_in(cell);
        if (!duration && could_be_number(cell)) {
            const bool has_own = units != nullptr && !units->at(row).empty();
            const auto scale = has_own ? seconds_in(units->at(row)) : stated;
            if (!scale)
                throw unclear(has_own ? "has no unit of time in its row"
                                      : "has no unit, unlike others: give --time-unit");
            if (stated && stated != scale) throw unclear("has another unit in its row than --time-unit gives");
            duration = {0, cell, *scale};
        } else if (duration && duration->scale == 0) {
            const double last = !unit.empty()                           ? seconds_in(unit).value_or(0)
                                : has_hours || layout.ends_with("m:ss") ? 1
                                : layout.ends_with("h:mm")              ? 60
                                                                        : 0;
            if (last != 1 && last != 60)
                throw unclear("could end in seconds or in minutes: put (mm:ss) or (hh:mm) in the heading");
            duration = {duration->seconds * last, duration->number, last};
        }
        cell = durations.emplace_back(duration.value_or(Duration{0, cell})).number;
    }
    const auto numbers = table.numbers(column);
    for (std::size_t row = 0; row < numbers.size(); ++row) {
        if (!std::isnan(numbers[row]))
            times.cells[row] = fmt::format("{}", durations[row].seconds + numbers[row] * durations[row].scale);
    }
    // A fit names its target by the heading.
    if (table.seconds_per_unit(column) != 1)
        times.heading = (layout.empty() ? times.heading : table.bare_name(column)) + " (s)";
    times.is_ours = true;
}

}  // namespace isoscope
