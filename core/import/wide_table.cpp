#include "core/import/wide_table.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <regex>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/import/heading_words.hpp"
#include "core/import/time_column.hpp"

namespace isoscope {
namespace {

/// "p=4 (ms)" is the words "p" around the number 4.
struct Numbered {
    std::string words;
    std::string number;
};

std::optional<Numbered> numbered(const DataTable& table, std::size_t column) {
    static const std::regex pattern(R"(([^0-9]*)([0-9]+)(?:\.0+)?([^0-9]*))");
    const std::string name = table.bare_name(column);
    std::smatch parts;
    if (name.size() > 100 || !std::regex_match(name, parts, pattern)) return std::nullopt;
    std::string words = parts.str(1) + parts.str(3);
    std::erase_if(words, [](char c) { return c < 'a' || c > 'z'; });
    return Numbered{words, parts.str(2)};
}

std::string guess_across(const DataTable& table, const Columns& columns) {
    const auto is_numbered = [&](std::size_t column) { return numbered(table, column).has_value(); };
    if (!std::ranges::all_of(columns, is_numbered)) return "series";
    std::string words = numbered(table, columns.front()).value_or(Numbered{}).words;
    for (const std::string_view time : {"time", "seconds"}) {
        if (words.starts_with(time)) words.erase(0, time.size());
        if (words.ends_with(time)) words.erase(words.size() - time.size());
    }
    const Role role = meaning_of(words).role;
    if (role == Role::counter || role == Role::count) return "repeats";
    const auto is_percentile = [&](std::size_t column) {
        return table.bare_name(column) == "p95" || table.bare_name(column) == "p99";
    };
    if (std::ranges::any_of(columns, is_percentile))
        throw InputError(table.source +
                         ": headings such as p95 look like percentiles: name the time with --time, or say --across p");
    if (role == Role::processors || role == Role::rank || words == "node") return "p";
    if (role == Role::size) return "n";
    const Names headings = table.headings();
    const auto has = [&](Role wanted) {
        return std::ranges::any_of(headings, [&](const std::string& name) { return meaning_of(name).role == wanted; });
    };
    const bool has_size = has(Role::size);
    const bool has_procs = has(Role::processors);
    // T1, T2, T3 could as well be three runs.
    const bool counts_up =
        numbered(table, columns.back()).value_or(Numbered{}).number == std::to_string(columns.size());
    if (has_size && has_procs) return "repeats";
    if (has_size != has_procs && (words.empty() || words == "t") && !counts_up) return has_size ? "p" : "n";
    throw InputError(fmt::format(
        "{}: the headings '{}' to '{}' could be processors, sizes or repeats: say which with --across p, n or repeats",
        table.source, table.columns[columns.front()].heading, table.columns[columns.back()].heading));
}

bool is_serial(const DataTable& table, std::size_t column) {
    return table.bare_name(column) == "serial" || table.bare_name(column) == "sequential";
}

bool holds_values(const DataTable& table, std::size_t column) {
    return table.is_numeric(column) || std::ranges::any_of(table.columns[column].cells, is_duration);
}

std::string label_of(const DataTable& table, std::size_t column, const std::string& across) {
    static const std::regex multiplied(R"([0-9] ?[kmg]i?b?([^a-z]|$))");
    if (across != "p" && across != "n") return table.bare_name(column);
    if (across == "p" && is_serial(table, column)) return "1";
    const std::string place = fmt::format("{}: the heading '{}'", table.source, table.columns[column].heading);
    const auto parts = numbered(table, column);
    if (!parts) throw InputError(fmt::format("{} has no whole number to be its {}", place, across));
    if (std::regex_search(table.bare_name(column), multiplied))
        throw InputError(place + " could count in 1000s or in 1024s: write the number in full");
    return parts->number;
}

/// A serial time stands in for a missing p = 1. No other column that may hold times is passed over in silence.
void settle_other_columns(DataTable& table, Columns& wide, const std::string& across) {
    bool has_one = std::ranges::count(wide, "1", [&](std::size_t c) { return label_of(table, c, across); }) > 0;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        const std::string name = table.bare_name(c);
        const std::string& heading = table.columns[c].heading;
        const Role role = meaning_of(heading).role;
        if (std::ranges::count(wide, c) > 0 || role == Role::size || role == Role::processors ||
            role == Role::counter || !holds_values(table, c))
            continue;
        const auto parts = numbered(table, c);
        if (name.empty()) {
            table.notes.push_back(fmt::format("column {} has no heading, so it is not used", c + 1));
        } else if (across == "p" && !has_one && is_serial(table, c)) {
            wide.push_back(c);
            has_one = true;
            table.notes.push_back(fmt::format("column '{}' is taken for the time at p = 1", heading));
        } else if (std::isdigit(static_cast<unsigned char>(name.front())) != 0 && (!parts || parts->words.size() < 2)) {
            throw InputError(fmt::format(
                "{}: the heading '{}' is unlike '{}': write its number in full, or name the times with --time",
                table.source, heading, table.columns[wide.front()].heading));
        } else if (c > 0) {
            table.notes.push_back(fmt::format("column '{}' is not taken for times; --time names them", heading));
        }
    }
}

/// Seconds would be assumed for it, where the others' unit may have been meant.
void refuse_missing_unit(const DataTable& table, const Columns& wide) {
    const auto other =
        std::ranges::find_if(wide, [&](std::size_t c) { return table.seconds_per_unit(c).value_or(1) != 1; });
    for (const std::size_t c : wide) {
        if (other != wide.end() && table.unit(c).empty() && table.is_numeric(c))
            throw InputError(fmt::format("{}: the heading '{}' has no unit, unlike '{}': add one, or give --time-unit",
                                         table.source, table.columns[c].heading, table.columns[*other].heading));
    }
}

}  // namespace

Columns numbered_columns(const DataTable& table) {
    std::map<std::string, Columns> by_words;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        auto parts = numbered(table, c);
        if (!parts || !holds_values(table, c)) continue;
        // The first of "1 thread, 2 threads" lacks its s.
        if (parts->words.ends_with('s')) parts->words.pop_back();
        by_words[parts->words].push_back(c);
    }
    std::erase_if(by_words, [](const auto& set) { return set.second.size() < 2; });
    Names firsts;
    for (const auto& [words, columns] : by_words) firsts.push_back(table.columns[columns.front()].heading);
    if (firsts.size() > 1) {
        std::erase_if(by_words, [&](const auto& set) {
            return meaning_of(set.first).role != Role::time && !table.seconds_per_unit(set.second.front());
        });
        if (by_words.size() != 1)
            throw InputError(fmt::format("{}: the times could be the columns like '{}': name them with --time",
                                         table.source, join(firsts, "', or like '")));
    }
    return by_words.empty() ? Columns{} : by_words.begin()->second;
}

void make_long(DataTable& table, Columns wide, std::string across, const std::string& time_unit, bool is_guess) {
    across = across.empty() ? guess_across(table, wide) : one_of(across, wide_kinds, "kind of heading");
    if (is_guess) settle_other_columns(table, wide, across);
    if (time_unit.empty()) refuse_missing_unit(table, wide);
    if (across != "repeats" && table.find(across))
        throw InputError(
            fmt::format("{} already has a column '{}', so its headings cannot be that", table.source, across));
    if (table.lines.size() * wide.size() * (table.columns.size() - wide.size() + 2) > max_table_cells)
        throw InputError(fmt::format("{}, made long, would pass the limit of {} cells", table.source, max_table_cells));
    DataTable result{.source = table.source,
                     .origin = table.origin,
                     .decimal = table.decimal,
                     .separator = table.separator,
                     .notes = table.notes};
    Columns kept;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        if (std::ranges::count(wide, c) > 0) continue;
        kept.push_back(c);
        result.columns.push_back({table.columns[c].heading, {}, table.columns[c].role});
    }
    DataTable::Column labels{across,
                             {},
                             across == "p"   ? Role::processors
                             : across == "n" ? Role::size
                                             : Role::parameter};
    DataTable::Column times{"seconds", {}, Role::time, true};
    std::vector<std::vector<double>> values;
    Names texts;
    for (const std::size_t c : wide) {
        texts.push_back(label_of(table, c, across));
        read_units_in_rows(table, c, time_unit);
        const auto scale = time_scale(table, c, time_unit);
        if (!scale) times.heading = time_unit == "none" ? "value" : "time";
        for (double& value : values.emplace_back(table.numbers(c))) value *= scale.value_or(1);
    }
    for (std::size_t row = 0; row < table.lines.size(); ++row) {
        if (table.later_sources.contains(row)) result.later_sources[result.lines.size()] = table.later_sources.at(row);
        for (std::size_t w = 0; w < wide.size(); ++w) {
            if (is_missing(table.columns[wide[w]].cells[row])) continue;
            result.lines.push_back(table.lines[row]);
            for (std::size_t k = 0; k < kept.size(); ++k)
                result.columns[k].cells.push_back(table.columns[kept[k]].cells[row]);
            labels.cells.push_back(texts[w]);
            times.cells.push_back(fmt::format("{}", values[w][row]));
        }
    }
    if (across != "repeats") result.columns.push_back(std::move(labels));
    result.columns.push_back(std::move(times));
    table = std::move(result);
}

}  // namespace isoscope
