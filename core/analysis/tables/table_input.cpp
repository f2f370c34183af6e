#include "core/analysis/tables/table_input.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/model/fit/fitting.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {
namespace {

using Rows = std::vector<std::size_t>;
using ColumnList = std::vector<const Dataset::Column*>;

/// Each row's index among the column's different cells, in any letter case. `names` gets those.
std::vector<double> indices_in(const Dataset::Column& column, std::vector<std::string>& names) {
    std::map<std::string, double> known;
    std::vector<double> indices;
    for (const Cell& value : column.cells) {
        const std::string cell = exact_text(value);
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

Rows usable_rows(const Dataset& table, const std::vector<std::vector<double>>& values, const std::string& target,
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
            warnings.push_back(fmt::format("left out {} of {} points, {} (first: {})", left_out.size(),
                                           table.lines.size(), why, table.place(left_out.front())));
    };
    report(missing, "which lack a value");
    report(zero, "whose " + target + " is zero");
    if (rows.empty()) throw InputError(fmt::format("{} has no point with a usable {}", table.source, target));
    return rows;
}

bool holds_only_ffts(const Dataset& table) {
    const Dataset::Column* workload = table.find("workload");
    return workload != nullptr &&
           std::ranges::all_of(workload->cells, [](const Cell& name) { return is_fft(display(name)); });
}

std::vector<FitGroup> read_groups(const Dataset& table, const FitRequest& request, Warnings& warnings) {
    const std::size_t inputs = request.inputs.size();
    ColumnList used;
    for (const std::string& name : request.inputs) used.push_back(&table.at(name, "an input (--inputs)"));
    used.push_back(&table.at(request.target, "the target (--target)"));
    for (const std::string& name : request.by) used.push_back(&table.at(name, "grouping (--by)"));
    if (!request.hold_out.empty()) used.push_back(&table.at(request.hold_out, "holding out (--hold-out)"));
    const bool holds_out_an_input = !request.hold_out.empty() &&
                                    std::count(used.begin(), used.end() - 1, used.back()) == 1 &&
                                    used.back()->is_numeric();
    if (std::set(used.begin(), used.end()).size() + (holds_out_an_input ? 1 : 0) < used.size())
        throw InputError("a column is named twice among the target, the inputs, --by and --hold-out");
    ColumnList as_names;
    for (const std::string& name : request.categories) as_names.push_back(&table.at(name, "a category (--categories)"));

    Observations kinds{.names = request.inputs, .categories = std::vector<std::vector<std::string>>(inputs)};
    std::vector<std::vector<double>> values;
    for (std::size_t k = 0; k <= inputs; ++k) {
        // One slip among numbers must not turn them into names.
        const Dataset::Column& column = *used[k];
        const bool is_category =
            k < inputs &&
            (std::ranges::count(as_names, used[k]) > 0 ||
             std::ranges::none_of(column.cells, [](const Cell& cell) { return could_be_number(exact_text(cell)); }));
        values.push_back(is_category ? indices_in(column, kinds.categories[k]) : table.numbers(column));
    }
    std::vector<std::string> held_names;
    const auto held = request.hold_out.empty() ? std::vector<double>{} : indices_in(*used.back(), held_names);

    std::vector<FitGroup> groups;
    std::map<std::vector<Cell>, std::size_t> index;

    for (const std::size_t row : usable_rows(table, values, request.target, warnings)) {
        std::vector<Cell> key;
        for (std::size_t k = 0; k < request.by.size(); ++k) key.push_back(used[inputs + 1 + k]->cells[row]);
        const auto [entry, is_new] = index.try_emplace(key, groups.size());
        if (is_new) groups.push_back({key, kinds});
        Observations& data = groups[entry->second].data;
        auto& point = data.inputs.emplace_back();
        for (std::size_t k = 0; k < inputs; ++k) point.push_back(values[k][row]);
        data.targets.push_back(values.back()[row]);
        if (!held.empty()) data.groups.push_back(std::isnan(held[row]) ? -1 : static_cast<int>(held[row]));
    }
    for (FitGroup& group : groups) renumber_categories(group.data);
    return groups;
}

}  // namespace isoscope
