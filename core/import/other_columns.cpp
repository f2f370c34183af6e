#include "core/import/other_columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/import/column_arithmetic.hpp"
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
        // Sorting a million rows is several times as fast as hashing them.
        std::vector<std::tuple<std::uint32_t, double, std::uint32_t>> keys;
        keys.reserve(groups_.size());
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            const double value = values[(*rows_)[i]];
            keys.emplace_back(groups_[i], std::isnan(value) ? -INFINITY : value, i);
        }
        std::ranges::sort(keys);
        std::size_t count = 0;
        for (std::size_t k = 0; k < keys.size(); ++k) {
            const auto& [group, value, i] = keys[k];
            count += k == 0 || group != std::get<0>(keys[k - 1]) || value != std::get<1>(keys[k - 1]) ? 1 : 0;
            groups_[i] = count;
        }
        return std::exchange(count_, count) < count;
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
    if (is_status && words.contains("") && words.size() > 1 && plan.roles[column] == Role::status &&
        lower(heading) != "phase") {
        words.erase("");
        Doubt& doubt = plan.doubts.emplace_back(
            Doubt{.columns = {column},
                  .why = fmt::format("'{}' is good in some rows, but '{}' in others may mean a failure", heading,
                                     *words.begin()),
                  .may_separate = true});
        for (const std::string& word : words) doubt.where.push_back(heading + "!=" + word);
        return false;
    }
    return words.size() > 1;
}

/// A flag is set in some rows and not in others. Other numbers count the warm-up runs before each timed one.
bool counts_warm_ups(const DataTable& table, std::size_t column) {
    if (!contains_any(table.bare_name(column), {"warm"}) || !table.is_numeric(column)) return false;
    const auto values = table.numbers(column);
    return std::ranges::count(values, 0) == 0 || std::ranges::any_of(values, [](double value) { return value > 1; });
}

/// Whatever its heading, a column of words says how the runs ended if some word is a failure, and every word is known.
bool holds_outcomes(const DataTable& table, std::size_t column) {
    const auto& [heading, cells, role, is_ours] = table.columns[column];
    if (role != Role::unknown || table.is_numeric(column)) return false;
    static const RE2 truth("true|false|yes|no|y|n|[-\\d.:]+");
    std::unordered_set<std::string_view> seen;
    bool has_failure = false;
    for (const std::string& cell : cells) {
        if (!seen.insert(cell).second) continue;
        const char* outcome = RE2::FullMatch(lower(cell), truth) ? nullptr : outcome_in(heading, cell);
        if (outcome == nullptr) return false;
        has_failure |= outcome == std::string_view("failed");
    }
    return has_failure;
}

/// The role that a column has whatever the rows around it; unknown if they decide.
Role own_role(const ImportPlan& plan, std::size_t c) {
    const auto& meanings = plan.meanings;
    const DataTable& table = plan.table;
    if (holds_outcomes(table, c)) return Role::status;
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
        case Role::status:
            return counts_warm_ups(table, c) ? Role::result : role;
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

/// Of the columns whose roles are still unknown.
void settle_by_rows(ImportPlan& plan, const TableOptions& options) {
    const auto& meanings = plan.meanings;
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
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        if (plan.roles[c] == Role::parameter) plan.separating.push_back(c);
    }
    RowGroups series(rows);
    for (const std::size_t c : codes.empty() ? Columns{} : plan.separating) series.split_by(codes_of(table, c));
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
            plan.separating.push_back(c);
        } else if (options.has_inputs && plan.sizes.empty() && plan.processors.empty()) {
            plan.roles[c] = Role::ignored;
        } else {
            following.push_back(c);
        }
    }
    std::ranges::replace(plan.roles, Role::unknown, Role::parameter);
    plan.ignore({});
    if (plan.is_ours || !series.would_split(plan.processors)) return;
    // Where each size ran on one count of processors, a column may follow either.
    if (RowGroups problems = series; problems.split_by(plan.sizes) && problems.would_split(plan.processors))
        series = problems;
    std::ranges::copy_if(following, std::back_inserter(plan.following),
                         [&](std::size_t c) { return series.would_split(codes.at(c)); });
}

}  // namespace

bool looks_measured(const DataTable& table, std::size_t column) {
    if (!table.is_numeric(column)) return false;
    auto values = table.numbers(column);
    std::erase_if(values, [](double value) { return std::isnan(value); });
    values.resize(std::min<std::size_t>(values.size(), 10'000));
    return 2 * std::set(values.begin(), values.end()).size() > values.size() && has_odd_fractions(values);
}

void count_listed_devices(DataTable& table) {
    static const RE2 list(R"([\[(]?((?:[a-z]+:)?\d\d?(-\d\d?)?([,;] ?| |\b))+[\])]?)");
    static const RE2 range(R"((\d+)(?:-(\d+))?)");
    for (DataTable::Column& column : table.columns) {
        const auto has_several = [](const std::string& cell) {
            return cell.find_first_of(",; -", 1) != std::string::npos;
        };
        if (column.role != Role::unknown || !contains_any(lower(column.heading), {"gpu", "device", "core", "cpu"}) ||
            meaning_of(column.heading).role == Role::time ||
            !std::ranges::all_of(column.cells, [](const std::string& cell) { return RE2::FullMatch(cell, list); }) ||
            std::ranges::none_of(column.cells, has_several) ||
            std::ranges::all_of(column.cells, [](const std::string& cell) {
                return cell.find(',') != std::string::npos && could_be_number(cell);
            }))
            continue;
        for (std::string& cell : column.cells) {
            int count = 0;
            std::string first;
            std::string last;
            for (re2::StringPiece rest(cell); RE2::FindAndConsume(&rest, range, &first, &last);)
                count += last.empty() ? 1 : std::stoi(last) - std::stoi(first) + 1;
            cell = std::to_string(count);
        }
        column.role = Role::processors;
        table.notes.push_back(
            fmt::format("'{}' lists devices, so their count is taken for the processors", column.heading));
    }
}

void settle_other_columns(ImportPlan& plan, const TableOptions& options) {
    plan.outcomes.assign(plan.table.lines.size(), nullptr);
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        Role& role = plan.roles[c];
        // A status still says which rows failed when it is also a parameter.
        if (role == Role::parameter && plan.meanings[c].role == Role::status && !counts_warm_ups(plan.table, c))
            read_status(plan, c, true);
        if (role != Role::unknown) continue;
        role = own_role(plan, c);
        // A counter may call a run "warmup".
        const bool has_words =
            (role == Role::status || role == Role::counter) && read_status(plan, c, role == Role::status);
        if (role == Role::status && has_words) role = Role::unknown;
        if (role == Role::unknown && !options.parameters.empty() && plan.table.columns[c].role == Role::unknown)
            role = Role::ignored;
    }
    settle_by_rows(plan, options);
}

}  // namespace isoscope
