#include "core/import/other_columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include <boost/container_hash/hash.hpp>
#include <fmt/format.h>

#include "core/import/formats/number_text.hpp"

namespace isoscope {
namespace {

using Indices = std::vector<std::size_t>;

/// The rows that count, in groups of those that are alike so far.
class RowGroups {
public:
    explicit RowGroups(const Indices& rows) : rows_(&rows), groups_(rows.size()) {}

    /// Returns whether the values tell any two alike rows apart. No values tell none.
    bool split_by(const std::vector<double>& values) {
        if (values.empty() || count_ == groups_.size()) return false;
        using Key = std::pair<std::size_t, double>;
        std::unordered_map<Key, std::size_t, boost::hash<Key>> finer;
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            const double value = values[(*rows_)[i]];
            groups_[i] =
                finer.try_emplace({groups_[i], std::isnan(value) ? -INFINITY : value}, finer.size()).first->second;
        }
        return std::exchange(count_, finer.size()) < finer.size();
    }
    bool would_split(const std::vector<double>& values) const { return RowGroups(*this).split_by(values); }

private:
    const Indices* rows_;
    Indices groups_;
    std::size_t count_ = 1;
};

/// A number for each cell, equal for equal cells.
std::vector<double> codes_of(const DataTable& table, std::size_t column) {
    const auto& cells = table.columns[column].cells;
    if (std::ranges::all_of(cells, could_be_number)) return table.numbers(column);
    std::unordered_map<std::string, double> known;
    std::vector<double> codes;
    for (const std::string& cell : cells) codes.push_back(known.try_emplace(lower(cell), known.size()).first->second);
    return codes;
}

/// Fills in the rows' outcomes, and returns whether the rows that count differ in other words, as phases do.
bool read_status(ImportPlan& plan, std::size_t column, bool is_status) {
    const auto& [heading, cells, role, is_ours] = plan.table.columns[column];
    std::unordered_map<std::string_view, const char*> known;
    std::set<std::string> words;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const auto [entry, is_new] = known.try_emplace(cells[row]);
        if (is_new) entry->second = outcome_in(is_status ? heading : "phase", cells[row]);
        if (entry->second == nullptr || *entry->second == '\0') {
            if (is_new) words.insert(entry->second == nullptr ? lower(cells[row]) : "");
        } else if (plan.outcomes[row] == nullptr) {
            plan.outcomes[row] = entry->second;
        }
    }
    return words.size() > 1;
}

/// The role that a column has whatever the rows around it; unknown if they decide.
Role own_role(const ImportPlan& plan, const std::vector<Meaning>& meanings, std::size_t c) {
    const DataTable& table = plan.table;
    const auto time = plan.column_of(Role::time);
    const bool has_deviation = std::ranges::count(meanings, Role::deviation, &Meaning::role) > 0;
    const bool is_mean = time && (has_deviation || meanings[*time].is_average);
    switch (const Role role = meanings[c].role) {
        case Role::time:
        case Role::rate:
            // A column of words called T is a type.
            return table.is_numeric(c) || meanings[c].distance < 4 ? Role::result : Role::unknown;
        case Role::count:
            return is_mean && table.is_numeric(c) ? role : Role::unknown;
        case Role::rank:
            return std::ranges::count(table.columns[c].cells, "0") > 0 ? role : Role::unknown;
        case Role::unknown:
            return table.columns[c].heading.empty() ? Role::ignored : looks_measured(table, c) ? Role::result : role;
        case Role::size:
        case Role::processors:
        case Role::parameter:
            return Role::unknown;
        default:
            return role;
    }
}

/// Whether a column and another multiply to the processors, as the sides of a grid of ranks do.
bool is_factor_of_processors(const ImportPlan& plan, const std::map<std::size_t, std::vector<double>>& codes,
                             std::size_t column, const Indices& rows) {
    return std::ranges::any_of(codes, [&](const auto& other) {
        return other.first != column && std::ranges::all_of(rows, [&](std::size_t row) {
                   return codes.at(column)[row] * other.second[row] == plan.processors[row];
               });
    });
}

void ask_about(ImportPlan& plan, std::size_t column) {
    const std::string& name = plan.table.columns[column].heading;
    const TableOptions& stated = plan.stated;
    const std::string ignore = "--ignore " + shell_quote(stated.ignore + (stated.ignore.empty() ? "" : ",") + name);
    const std::string choices =
        plan.table.is_numeric(column)
            ? fmt::format(
                  "--size {} if it is the size, --time {} if the time is a total over it, --procs {} if it is more "
                  "processors, or {}",
                  shell_quote(name), shell_quote(stated.time + "/" + name), shell_quote(stated.procs + "*" + name),
                  ignore)
            : fmt::format("--parameters {} for a series of each value, or {}", shell_quote(stated.parameters), ignore);
    ask(plan, {column},
        fmt::format("'{}' changes together with the processors, so the times may not be comparable: give {}", name,
                    choices));
}

/// Of the columns whose roles are still unknown.
void settle_by_rows(ImportPlan& plan, const std::vector<Meaning>& meanings, const TableOptions& options) {
    const DataTable& table = plan.table;
    const auto is_open = [&](std::size_t c) { return plan.roles[c] == Role::unknown && table.varies(c); };
    Indices rows;
    std::map<std::size_t, std::vector<double>> codes;
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        if (is_open(c)) codes[c] = codes_of(table, c);
    }
    for (std::size_t row = 0; row < plan.times.size() && !codes.empty(); ++row) {
        const auto lacks = [&](const std::vector<double>& axis) { return !axis.empty() && std::isnan(axis[row]); };
        if (plan.outcomes[row] == nullptr && plan.times[row] >= 0 &&
            (table.is_formatted || (!lacks(plan.sizes) && !lacks(plan.processors))))
            rows.push_back(row);
    }
    RowGroups series(rows);
    for (std::size_t c = 0; c < plan.roles.size() && !codes.empty(); ++c) {
        if (plan.roles[c] == Role::parameter) series.split_by(codes_of(table, c));
    }
    RowGroups points = series;
    points.split_by(plan.sizes);
    points.split_by(plan.processors);
    Indices following;
    for (const auto& [c, values] : codes) {
        if (meanings[c].role == Role::count && points.would_split(values)) {
            plan.roles[c] = Role::counter;
        } else if (points.split_by(values) || table.columns[c].heading == "workload" ||
                   table.columns[c].heading == "section") {
            series.split_by(values);
        } else if (options.has_inputs && plan.sizes.empty() && plan.processors.empty()) {
            plan.roles[c] = Role::ignored;
        } else {
            following.push_back(c);
        }
    }
    std::ranges::replace(plan.roles, Role::unknown, Role::parameter);
    Names parameters;
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        if (plan.roles[c] == Role::parameter) parameters.push_back(table.columns[c].heading);
    }
    plan.stated.parameters = parameters.empty() ? "none" : join(parameters, ",");

    if (plan.is_ours || !series.would_split(plan.processors)) return;
    // Where each size ran on one count of processors, a column may follow either.
    if (RowGroups problems = series; problems.split_by(plan.sizes) && problems.would_split(plan.processors))
        series = problems;
    for (const std::size_t c : following) {
        const bool is_size_again = codes.at(c) == plan.sizes || (meanings[c].is_side && !plan.sizes.empty());
        if (series.would_split(codes.at(c)) && !meanings[c].is_nodes && !is_size_again &&
            !is_factor_of_processors(plan, codes, c, rows))
            ask_about(plan, c);
    }
}

}  // namespace

void ask(ImportPlan& plan, const std::vector<std::size_t>& columns, const std::string& question) {
    if (!plan.question.empty()) return;
    plan.question = plan.table.source + ": " + question;
    plan.doubtful = columns;
}

bool looks_measured(const DataTable& table, std::size_t column) {
    if (!table.is_numeric(column)) return false;
    auto values = table.numbers(column);
    std::erase_if(values, [](double value) { return std::isnan(value); });
    values.resize(std::min<std::size_t>(values.size(), 10'000));
    const std::set different(values.begin(), values.end());
    const auto is_whole = [](double value) { return std::abs(value - std::round(value)) <= 1e-9 * std::abs(value); };
    const auto least = different.upper_bound(0);
    const auto is_multiple = [&](double value) { return least != different.end() && is_whole(value / *least); };
    const auto is_round = [](double value) { return to_number(fmt::format("{:.1e}", value)) == value; };
    return 2 * different.size() > values.size() && different.size() > 1 && !std::ranges::all_of(different, is_whole) &&
           !std::ranges::all_of(different, is_multiple) && !std::ranges::all_of(different, is_round);
}

void settle_other_columns(ImportPlan& plan, const std::vector<Meaning>& meanings, const TableOptions& options) {
    plan.outcomes.assign(plan.table.lines.size(), nullptr);
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        Role& role = plan.roles[c];
        // A status still says which rows failed when it is also a parameter.
        if (role == Role::parameter && meanings[c].role == Role::status) read_status(plan, c, true);
        if (role != Role::unknown) continue;
        role = own_role(plan, meanings, c);
        // A counter may call a run "warmup".
        const bool has_words =
            (role == Role::status || role == Role::counter) && read_status(plan, c, role == Role::status);
        if (role == Role::status && has_words) role = Role::unknown;
        if (role == Role::unknown && !options.parameters.empty() && plan.table.columns[c].role == Role::unknown)
            role = Role::ignored;
    }
    settle_by_rows(plan, meanings, options);
}

}  // namespace isoscope
