#include "core/study/table_shaping.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/study/formats/column_names.hpp"

namespace isoscope {
namespace {

using Columns = std::vector<std::size_t>;

/// "p=4 (ms)" is the words "p" around the number 4.
struct Numbered {
    std::string words;
    std::string number;
};

std::optional<Numbered> numbered(const DataTable& table, std::size_t column) {
    static const std::regex pattern(R"(([^0-9]*)([0-9]+)([^0-9]*))");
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
    }
    const auto is_among = [&](const Names& names) {
        return std::ranges::count(names, words) + std::ranges::count(names, words + "s") > 0;
    };
    if (is_among(repeat_names)) return "repeats";
    const auto is_percentile = [&](std::size_t column) {
        return table.bare_name(column) == "p95" || table.bare_name(column) == "p99";
    };
    if (std::ranges::any_of(columns, is_percentile))
        throw InputError(table.source +
                         ": headings such as p95 look like percentiles: name the time with --time, or say --across p");
    if (is_among(procs_names)) return "p";
    if (is_among(size_names)) return "n";
    const bool has_size = table.find_any(size_names).has_value();
    const bool has_procs = table.find_any(procs_names).has_value();
    // T1, T2, T3 could as well be three runs.
    const bool counts_up =
        numbered(table, columns.back()).value_or(Numbered{}).number == std::to_string(columns.size());
    if (has_size && has_procs) return "repeats";
    if (has_size != has_procs && (words.empty() || words == "t") && !counts_up) return has_size ? "p" : "n";
    throw InputError(fmt::format(
        "{}: the headings '{}' to '{}' could be processors, sizes or repeats: say which with --across p, n or repeats",
        table.source, table.columns[columns.front()].heading, table.columns[columns.back()].heading));
}

/// The most headings that differ only in a number.
Columns numbered_columns(const DataTable& table) {
    std::map<std::string, Columns> by_words;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        const auto parts = numbered(table, c);
        if (!parts || !table.is_numeric(c)) continue;
        by_words[parts->words].push_back(c);
        // The first of "1 thread, 2 threads" lacks its s.
        if (!parts->words.ends_with('s')) by_words[parts->words + "s"].push_back(c);
    }
    Columns most;
    for (const auto& [words, columns] : by_words) {
        if (columns.size() > std::max<std::size_t>(most.size(), 1)) most = columns;
    }
    return most;
}

void make_long(DataTable& table, const Columns& wide, const TableOptions& options) {
    const std::string across =
        options.across.empty() ? guess_across(table, wide) : one_of(options.across, wide_kinds, "kind of heading");
    if (across != "repeats" && table.find(across))
        throw InputError(
            fmt::format("{} already has a column '{}', so its headings cannot be that", table.source, across));
    if (table.lines.size() * wide.size() * (table.columns.size() - wide.size() + 2) > max_table_cells)
        throw InputError(fmt::format("{}, made long, would pass the limit of {} cells", table.source, max_table_cells));
    DataTable result{
        .source = table.source, .origin = table.origin, .decimal = table.decimal, .separator = table.separator};
    Columns kept;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        if (std::ranges::count(wide, c) > 0) continue;
        kept.push_back(c);
        result.columns.push_back({table.columns[c].heading});
    }
    DataTable::Column labels{across, {}, true};
    DataTable::Column times{options.time_unit == "none" ? "value" : "seconds", {}, false, true};
    for (const std::size_t c : wide) {
        const auto parts = numbered(table, c);
        if (!parts && (across == "p" || across == "n"))
            throw InputError(fmt::format("{}: the heading '{}' has no number to be its {}", table.source,
                                         table.columns[c].heading, across));
        const double scale = time_scale(table, c, options.time_unit).value_or(1);
        const auto values = table.numbers(c);
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (std::isnan(values[row])) continue;
            result.lines.push_back(table.lines[row]);
            for (std::size_t k = 0; k < kept.size(); ++k)
                result.columns[k].cells.push_back(table.columns[kept[k]].cells[row]);
            labels.cells.push_back(parts && across != "series" ? parts->number : table.bare_name(c));
            times.cells.push_back(fmt::format("{}", values[row] * scale));
        }
    }
    if (across != "repeats") result.columns.push_back(std::move(labels));
    result.columns.push_back(std::move(times));
    table = std::move(result);
}

std::optional<std::size_t> usual_time_column(const DataTable& table) {
    if (const auto named = table.find_any(time_names)) return named;
    Columns timed;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        if (table.seconds_per_unit(c)) timed.push_back(c);
    }
    return timed.size() == 1 ? std::optional(timed.front()) : std::nullopt;
}

const char* outcome_in(const std::string& column, const std::string& cell) {
    static const std::set<std::string> yes{"true", "1", "yes", "y"};
    static const std::set<std::string> good{"",      "ok",     "success", "successful", "succeeded",
                                            "pass",  "passed", "done",    "completed",  "finished",
                                            "valid", "true",   "yes",     "y"};
    const std::string word = lower(cell);
    if (word.starts_with("warm")) return "warmup";
    if (column == "phase") return nullptr;
    if (column.find("warm") != std::string::npos) return yes.contains(word) ? "warmup" : nullptr;
    if (column == "failed" || column == "excluded")
        return !yes.contains(word) ? nullptr : column == "failed" ? "failed" : "excluded";
    // A status is an exit code, and a success is a truth.
    if (good.contains(word) || word == (column == "success" || column == "ok" ? "1" : "0")) return nullptr;
    return word.starts_with("skip") ? "skipped" : "failed";
}

/// Besides warming up.
bool has_several_phases(const DataTable::Column& column) {
    std::set<std::string> phases;
    for (const std::string& cell : column.cells) {
        if (outcome_in("phase", cell) == nullptr && phases.insert(lower(cell)).second && phases.size() > 1) return true;
    }
    return false;
}

}  // namespace

std::string TableOptions::arguments() const {
    std::string line;
    for (const auto& [flag, value] : {std::pair{"size", size},
                                      {"procs", procs},
                                      {"time", time},
                                      {"across", across},
                                      {"time-unit", time_unit},
                                      {"decimal", decimal},
                                      {"parameters", parameters},
                                      {"system", system}}) {
        if (!value.empty()) line += fmt::format(" --{}={}", flag, shell_quote(value));
    }
    for (const std::string& condition : where) line += " --where=" + shell_quote(condition);
    return line;
}

std::size_t column_or_product(DataTable& table, const std::string& name, std::string_view purpose) {
    if (table.find(name) || name.find('*') == std::string::npos) return table.require({name}, purpose);
    std::vector<double> product(table.lines.size(), 1);
    for (const std::string& factor : split(name, '*')) {
        const auto constant = table.find(factor) ? std::nullopt : to_number(factor);
        const auto values =
            constant ? std::vector(product.size(), *constant) : table.numbers(table.require({factor}, purpose));
        std::ranges::transform(product, values, product.begin(), std::multiplies{});
    }
    DataTable::Column& column = table.columns.emplace_back(DataTable::Column{name, {}, false, true});
    for (const double value : product) column.cells.push_back(std::isfinite(value) ? fmt::format("{}", value) : "");
    return table.columns.size() - 1;
}

TableRoles shape_table(DataTable& table, const TableOptions& options) {
    table.set_decimal_mark(options.decimal);
    std::vector<std::string> later;
    for (const std::string& condition : options.where) {
        const auto name = trim(std::string_view(condition).substr(0, condition.find_first_of("=<>!")));
        table.find(name) ? table.keep_where(condition) : later.push_back(condition);
    }
    TableRoles roles;
    Columns wide;
    if (options.time.empty()) {
        roles.time = usual_time_column(table);
        if (!roles.time) wide = numbered_columns(table);
    } else {
        for (const std::string& name : table.find(options.time) ? Names{options.time} : split(options.time, ','))
            wide.push_back(table.require({name}, "the time (--time)"));
        if (wide.size() == 1 && options.across.empty()) roles.time = wide.front();
    }
    if (!roles.time && !wide.empty()) {
        make_long(table, wide, options);
        roles.time = table.columns.size() - 1;
    }
    for (const std::string& condition : later) table.keep_where(condition);
    const std::string size = options.size.empty() ? table.size_column : options.size;
    roles.size = size.empty() ? table.find_any(size_names) : column_or_product(table, size, "the size (--size)");
    if (!options.procs.empty()) {
        roles.procs = column_or_product(table, options.procs, "the processors (--procs)");
        if (options.size.empty() && roles.size == roles.procs) roles.size.reset();
        return roles;
    }
    // Of ranks and threads, the one that varies.
    for (const std::string& name : procs_names) {
        const auto column = table.find(name);
        if (column && column != roles.size && (!roles.procs || (!table.varies(*roles.procs) && table.varies(*column))))
            roles.procs = column;
    }
    return roles;
}

void refuse_time_unit(const std::string& given_unit, const std::string& source) {
    if (!given_unit.empty()) throw InputError(source + " has its own unit of time: leave --time-unit out");
}

std::optional<double> time_scale(const DataTable& table, std::size_t column, const std::string& given_unit) {
    if (table.knows_unit) refuse_time_unit(given_unit, table.source);
    const std::string unit = given_unit.empty() ? "" : one_of(given_unit, time_units, "time unit");
    if (unit == "none") return std::nullopt;
    if (table.columns[column].is_ours) return 1;
    if (!unit.empty()) return seconds_in(unit);
    if (const auto scale = table.seconds_per_unit(column)) return scale;
    if (table.unit(column).empty()) return 1;
    throw InputError(
        fmt::format("{}: '{}' is no known unit of time: give --time-unit", table.source, table.unit(column)));
}

bool is_no_setting(const DataTable& table, std::size_t column) {
    const std::string name = table.bare_name(column);
    if (name == "phase") return !has_several_phases(table.columns[column]);
    const auto is_among = [&](const Names& names) { return std::ranges::count(names, name) > 0; };
    if (name.empty() || is_result_name(name) || is_among(repeat_names) || is_among(status_names) ||
        is_among(time_names) || table.seconds_per_unit(column))
        return true;
    if (name == "date" || name == "timestamp" || name == "comment" || name == "notes") return true;
    if (!table.is_numeric(column)) return false;
    const auto values = table.numbers(column);
    if (std::ranges::all_of(values, [](double value) { return !(value - std::floor(value) > 0); })) return false;
    std::set<double> different;
    for (std::size_t row = 0; row < std::min<std::size_t>(values.size(), 10'000); ++row)
        different.insert(std::isnan(values[row]) ? 0 : values[row]);
    return 2 * different.size() > std::min<std::size_t>(values.size(), 10'000);
}

std::vector<const char*> run_outcomes(const DataTable& table) {
    std::vector<const char*> outcomes(table.lines.size());
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        const std::string name = lower(table.columns[c].heading);
        const bool counts_runs = std::ranges::count(repeat_names, name) > 0;
        if (table.columns[c].is_setting || (!counts_runs && std::ranges::count(status_names, name) == 0)) continue;
        for (std::size_t row = 0; row < outcomes.size(); ++row) {
            if (outcomes[row] == nullptr)
                outcomes[row] = outcome_in(counts_runs ? "phase" : name, table.columns[c].cells[row]);
        }
    }
    return outcomes;
}

void drop_failed_rows(DataTable& table, Warnings& warnings) {
    const auto outcomes = run_outcomes(table);
    std::vector<bool> keep;
    for (const char* outcome : outcomes) keep.push_back(outcome == nullptr);
    const auto first = std::ranges::find(keep, false);
    if (first == keep.end()) return;
    warnings.push_back(
        fmt::format("left out {} of {} rows, which failed, were skipped or excluded, or warmed up (first: {})",
                    std::ranges::count(keep, false), keep.size(), table.place(first - keep.begin())));
    table.keep_rows(keep);
}

}  // namespace isoscope
