#include "core/study/table_shaping.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/study/formats/column_names.hpp"
#include "core/study/formats/number_text.hpp"

namespace isoscope {
namespace {

/// A log's `time` may say when a run began.
void refuse_time_of_day(const DataTable& table, std::size_t column) {
    const auto& cells = table.columns[column].cells;
    if (lower(table.columns[column].heading) != "time" || cells.empty() || cells.front().find(':') == std::string::npos)
        return;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        if (c != column &&
            (table.bare_name(c) == "date" || is_time_like(table.bare_name(c)) || table.seconds_per_unit(c)))
            throw InputError(fmt::format("{}: '{:.40}' could be a time of day: name the runs' time with --time",
                                         table.place(0), cells.front()));
    }
}

std::optional<std::size_t> usual_time_column(const DataTable& table) {
    if (const auto named = table.find_any(time_names)) {
        refuse_time_of_day(table, *named);
        return named;
    }
    Columns timed;
    std::size_t wide = 0;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        if (table.seconds_per_unit(c)) timed.push_back(c);
        const std::string name = table.bare_name(c);
        wide += name.find('=') != std::string::npos || name.find_first_of("0123456789") == 0 ? 1 : 0;
    }
    return timed.size() == 1 && wide < 2 ? std::optional(timed.front()) : std::nullopt;
}

/// A scheduler's words. Any other state may be a setting.
bool is_unfinished_job(const std::string& state) {
    return contains_any(state, {"fail", "timeout", "cancel", "out_of_me", "preempt", "running", "pending", "deadline"});
}

const char* outcome_in(const std::string& column, const std::string& cell) {
    static const std::set<std::string> yes{"true", "1", "yes", "y"};
    static const std::set<std::string> good{"",      "ok",     "success", "successful", "succeeded",
                                            "pass",  "passed", "done",    "completed",  "finished",
                                            "valid", "true",   "yes",     "y"};
    const std::string word = lower(cell);
    // Slurm lists these steps beside the job that they are part of.
    if (column == "jobid") return word.ends_with(".batch") || word.ends_with(".extern") ? "excluded" : nullptr;
    if (column == "state") return is_unfinished_job(word) ? "failed" : nullptr;
    if (word.starts_with("warm")) return "warmup";
    if (column == "phase") return nullptr;
    if (column.find("warm") != std::string::npos) return yes.contains(word) ? "warmup" : nullptr;
    if (column == "failed" || column == "excluded")
        return !yes.contains(word) ? nullptr : column == "failed" ? "failed" : "excluded";
    // A status is an exit code, and a success is a truth.
    if (good.contains(word) || word == "0:0" || word == (column == "success" || column == "ok" ? "1" : "0"))
        return nullptr;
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

void keep_and_warn(DataTable& table, const std::vector<bool>& keep, std::string_view why, Warnings& warnings) {
    const auto first = std::ranges::find(keep, false);
    if (first == keep.end()) return;
    warnings.push_back(fmt::format("left out {} of {} rows, which {} (first: {})", std::ranges::count(keep, false),
                                   keep.size(), why, table.place(first - keep.begin())));
    table.keep_rows(keep);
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
        make_long(table, wide, options.across, options.time_unit, options.time.empty());
        roles.time = table.columns.size() - 1;
    } else if (roles.time) {
        read_units_in_rows(table, *roles.time, options.time_unit);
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

bool is_no_setting(const DataTable& table, std::size_t column) {
    const std::string name = table.bare_name(column);
    if (column == unit_column(table)) return true;
    if (name == "phase") return !has_several_phases(table.columns[column]);
    const auto is_among = [&](const Names& names) { return std::ranges::count(names, name) > 0; };
    if (name.empty() || is_result_name(name) || is_among(repeat_names) || is_among(status_names) ||
        is_among(time_names) || table.seconds_per_unit(column) || is_rate_name(name))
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
        if (table.columns[c].is_setting ||
            (!counts_runs && name != "state" && name != "jobid" && std::ranges::count(status_names, name) == 0))
            continue;
        for (std::size_t row = 0; row < outcomes.size(); ++row) {
            if (outcomes[row] == nullptr)
                outcomes[row] = outcome_in(counts_runs ? "phase" : name, table.columns[c].cells[row]);
        }
    }
    return outcomes;
}

void drop_rows_without(DataTable& table, std::size_t column, Warnings& warnings) {
    std::vector<bool> keep;
    for (const std::string& cell : table.columns[column].cells) keep.push_back(!is_missing(cell));
    if (std::ranges::count(keep, true) > 0)
        keep_and_warn(table, keep, fmt::format("lack a value of '{}'", table.columns[column].heading), warnings);
}

void drop_failed_rows(DataTable& table, Warnings& warnings) {
    std::vector<bool> keep;
    for (const char* outcome : run_outcomes(table)) keep.push_back(outcome == nullptr);
    keep_and_warn(table, keep, "failed, were skipped or excluded, or warmed up", warnings);
}

}  // namespace isoscope
