#include "core/analysis/table_input.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/fitting.hpp"
#include "core/study/formats/column_names.hpp"
#include "core/study/formats/number_text.hpp"

namespace isoscope {
namespace {

using Rows = std::vector<std::size_t>;
template <class Key>
using Pools = std::map<Key, Rows>;

const std::vector<std::string> setting_names{"system",  "machine",   "workload", "algorithm", "method",  "series",
                                             "variant", "precision", "n",        "batch",     "device",  "threads",
                                             "sms",     "ranks",     "split",    "memory",    "planner", "placement"};

/// The rows whose values all exist, with the last one, the time, above zero.
Rows usable_rows(const DataTable& table, const std::vector<std::vector<double>>& values, const std::string& target,
                 Warnings& warnings) {
    Rows rows;
    Rows missing;
    Rows zero;
    for (std::size_t row = 0; row < table.lines.size(); ++row) {
        if (values.back()[row] < 0) throw InputError(fmt::format("{}: {} is negative", table.place(row), target));
        const bool whole = std::ranges::none_of(values, [&](const auto& column) { return std::isnan(column[row]); });
        (!whole ? missing : values.back()[row] == 0 ? zero : rows).push_back(row);
    }
    const auto report = [&](const Rows& left_out, const std::string& why) {
        if (!left_out.empty())
            warnings.push_back(fmt::format("left out {} of {} rows, {} (first: {})", left_out.size(),
                                           table.lines.size(), why, table.place(left_out.front())));
    };
    report(missing, "which lack a value");
    report(zero, "whose " + target + " is zero");
    if (rows.empty()) throw InputError(fmt::format("{} has no row with a usable {}", table.source, target));
    return rows;
}

/// Every pool has the same several words in this column, as if each had been tried in turn.
template <class Key>
bool is_factor(const DataTable::Column& column, const Pools<Key>& pools) {
    std::set<std::set<std::string>> kinds;
    for (const auto& [key, rows] : pools) {
        std::set<std::string> words;
        for (const std::size_t row : rows) words.insert(lower(column.cells[row]));
        kinds.insert(std::move(words));
    }
    const auto is_word = [](const std::string& cell) { return !is_missing(cell) && !could_be_number(cell); };
    return pools.size() > 1 && kinds.size() == 1 && std::ranges::all_of(*kinds.begin(), is_word);
}

/// Rows that are about to be pooled must be repeats of one experiment.
template <class Key>
void check_repeats(const DataTable& table, const Pools<Key>& pools, const Rows& used, std::string_view remedy,
                   Warnings& warnings, bool size_is_unknown = false) {
    const auto units = unit_column(table);
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        const DataTable::Column& column = table.columns[c];
        const std::string name = lower(column.heading);
        if (std::ranges::count(used, c) + std::ranges::count(repeat_names, name) > 0 ||
            (std::ranges::count(status_names, name) > 0 && is_no_setting(table, c)) || c == units ||
            (table.knows_settings && !column.is_setting))
            continue;
        const auto& cells = column.cells;
        for (const auto& [key, rows] : pools) {
            const std::size_t first = rows.front();
            const auto other = std::ranges::find_if(rows, [&](std::size_t row) {
                return cells[row] != cells[first] && lower(cells[row]) != lower(cells[first]);
            });
            if (other == rows.end()) continue;
            const std::string clash = fmt::format("{} and {} are alike but for '{}' ('{}', '{}')", table.place(first),
                                                  table.lines[*other], column.heading, cells[first], cells[*other]);
            const bool is_count = std::ranges::all_of(cells[first] + cells[*other],
                                                      [](char digit) { return digit >= '0' && digit <= '9'; });
            if (column.is_setting ||
                std::ranges::count(setting_names, name) + std::ranges::count(procs_names, name) > 0 ||
                (size_is_unknown && is_count) || is_factor(column, pools))
                throw InputError(fmt::format("{}: {}", clash, remedy));
            if (is_count || (!could_be_number(cells[first]) && !is_missing(cells[first])) || !is_no_setting(table, c))
                warnings.push_back(fmt::format("{}; they are taken as repeats. If they are not, {}", clash, remedy));
            break;
        }
    }
}

/// Each row's index among the column's different cells, in any letter case. `names` gets those.
std::vector<double> indices_in(const DataTable::Column& column, std::vector<std::string>& names) {
    std::map<std::string, double> known;
    std::vector<double> indices;
    for (const std::string& cell : column.cells) {
        const auto [entry, is_new] =
            known.try_emplace(lower(cell), cell.empty() ? NAN : static_cast<double>(names.size()));
        if (is_new && !cell.empty()) names.push_back(cell);
        indices.push_back(entry->second);
    }
    return indices;
}

/// Keeps the names that the group has, in alphabetical order, so that no model depends on the order of the rows.
void renumber_categories(Observations& data) {
    for (std::size_t input = 0; input < data.names.size(); ++input) {
        if (!data.is_category(input)) continue;
        std::map<std::string, double> used;
        for (const double index : data.levels(input))
            used[data.categories[input][static_cast<std::size_t>(index)]] = index;
        if (used.size() > max_categories)
            throw InputError(
                fmt::format("the input {} has more than {} different names", data.names[input], max_categories));
        std::map<double, double> moved;
        data.categories[input].clear();
        for (const auto& [name, index] : used) {
            moved[index] = static_cast<double>(data.categories[input].size());
            data.categories[input].push_back(name);
        }
        for (auto& row : data.inputs) row[input] = moved.at(row[input]);
    }
}

}  // namespace

std::vector<Timing> read_timings(const DataTable& table, const TableRoles& roles, const std::string& time_unit,
                                 Warnings& warnings) {
    const std::size_t procs = roles.procs ? *roles.procs : table.require(procs_names, "the processors (--procs)");
    const std::size_t time = roles.time ? *roles.time : table.require(time_names, "the time (--time)");
    const std::vector values{roles.size ? table.numbers(*roles.size) : std::vector(table.lines.size(), 1.0),
                             table.numbers(procs), table.numbers(time)};
    const auto scale = time_scale(table, time, time_unit);
    if (!scale) throw InputError("speedup needs times");

    Pools<std::pair<double, double>> pools;
    for (const std::size_t row : usable_rows(table, values, table.columns[time].heading, warnings)) {
        if (values[0][row] <= 0 || values[1][row] <= 0)
            throw InputError(table.place(row) + ": the size and the processors must be above zero");
        pools[{values[0][row], values[1][row]}].push_back(row);
    }
    check_repeats(table, pools, {roles.size.value_or(procs), procs, time},
                  roles.size ? "choose one with --where COLUMN=VALUE"
                             : "name the size with --size, or choose one with --where COLUMN=VALUE",
                  warnings, !roles.size);

    std::vector<Timing> timings;
    for (const auto& [key, rows] : pools) {
        std::vector<double> seconds;
        for (const std::size_t row : rows) seconds.push_back(values[2][row] * *scale);
        timings.push_back({key.first, key.second, summarise(seconds), table.origin});
    }
    return timings;
}

std::vector<FitGroup> read_groups(const DataTable& table, const FitRequest& request, Warnings& warnings) {
    const std::size_t inputs = request.inputs.size();
    Rows used;
    for (const std::string& name : request.inputs) used.push_back(table.require({name}, "an input (--inputs)"));
    used.push_back(table.require({request.target}, "the target (--target)"));
    for (const std::string& name : request.by) used.push_back(table.require({name}, "grouping (--by)"));
    if (!request.hold_out.empty()) used.push_back(table.require({request.hold_out}, "holding out (--hold-out)"));
    const bool holds_out_an_input = !request.hold_out.empty() &&
                                    std::count(used.begin(), used.end() - 1, used.back()) == 1 &&
                                    table.is_numeric(used.back());
    if (std::set(used.begin(), used.end()).size() + (holds_out_an_input ? 1 : 0) < used.size())
        throw InputError("a column is named twice among the target, the inputs, --by and --hold-out");
    Rows as_names;
    for (const std::string& name : request.categories)
        as_names.push_back(table.require({name}, "a category (--categories)"));

    Observations kinds{.names = request.inputs, .categories = std::vector<std::vector<std::string>>(inputs)};
    std::vector<std::vector<double>> values;
    for (std::size_t k = 0; k <= inputs; ++k) {
        // One slip among numbers must not turn them into names.
        const DataTable::Column& column = table.columns[used[k]];
        const bool is_category = k < inputs && (std::ranges::count(as_names, used[k]) > 0 ||
                                                std::ranges::none_of(column.cells, could_be_number));
        values.push_back(is_category ? indices_in(column, kinds.categories[k]) : table.numbers(used[k]));
    }
    std::vector<std::string> held_names;
    const auto held =
        request.hold_out.empty() ? std::vector<double>{} : indices_in(table.columns[used.back()], held_names);

    std::vector<FitGroup> groups;
    std::map<std::vector<std::string>, std::size_t> index;
    Pools<std::pair<std::size_t, std::vector<double>>> pools;
    for (const std::size_t row : usable_rows(table, values, request.target, warnings)) {
        std::vector<std::string> key;
        for (std::size_t k = 0; k < request.by.size(); ++k)
            key.push_back(table.columns[used[inputs + 1 + k]].cells[row]);
        const auto [entry, is_new] = index.try_emplace(key, groups.size());
        if (is_new) groups.push_back({key, kinds});
        Observations& data = groups[entry->second].data;
        auto& point = data.inputs.emplace_back();
        for (std::size_t k = 0; k < inputs; ++k) point.push_back(values[k][row]);
        data.targets.push_back(values.back()[row]);
        if (!held.empty()) data.groups.push_back(std::isnan(held[row]) ? -1 : static_cast<int>(held[row]));
        pools[{entry->second, point}].push_back(row);
    }
    check_repeats(table, pools, used, "add it to --by or --inputs, or choose one with --where COLUMN=VALUE", warnings);
    for (FitGroup& group : groups) renumber_categories(group.data);
    return groups;
}

}  // namespace isoscope
