#include "core/import/column_arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/import/formats/number_text.hpp"

namespace isoscope {
namespace {

/// Arithmetic that holds in this many rows is taken to hold in all.
constexpr std::size_t compared_rows = 2000;
/// More columns than this are not tried in pairs.
constexpr std::size_t most_factors = 6;

bool is_whole(double value) {
    return std::abs(value - std::round(value)) <= 1e-9 * std::abs(value);
}

/// Each value of the total is a proper multiple of the one value of the factor that goes with it, as cores are of
/// sockets.
bool is_multiple_of(const std::vector<double>& total, const std::vector<double>& factor) {
    std::map<double, double> factors;
    return std::ranges::equal(total, factor, [&](double a, double b) {
        return a > b && is_whole(a / b) && factors.try_emplace(a, b).first->second == b;
    });
}

}  // namespace

bool has_odd_fractions(const std::vector<double>& values) {
    const std::set different(values.begin(), values.end());
    const auto least = different.upper_bound(0);
    const auto is_multiple = [&](double value) { return least != different.end() && is_whole(value / *least); };
    const auto is_round = [](double value) { return to_number(fmt::format("{:.1e}", value)) == value; };
    return different.size() > 1 && !std::ranges::all_of(different, is_whole) &&
           !std::ranges::all_of(different, is_multiple) && !std::ranges::all_of(different, is_round);
}

std::vector<double> counts_in(const DataTable& table, std::size_t column) {
    const auto& cells = table.columns[column].cells;
    std::vector<double> counts;
    for (std::size_t row = 0; row < cells.size(); row += 1 + cells.size() / compared_rows) {
        const double count = read_number(cells[row], '.').value_or(0);
        if (count < 1 || !is_whole(count)) return {};
        counts.push_back(count);
    }
    return counts;
}

std::optional<std::size_t> cofactor(const DataTable& table, const std::vector<double>& total, std::size_t factor) {
    std::vector<double> quotients = counts_in(table, factor);
    if (quotients.empty() || quotients.size() != total.size() || quotients == total) return std::nullopt;
    std::ranges::transform(total, quotients, quotients.begin(), std::divides{});
    for (std::size_t c = 0; c < table.columns.size() && quotients != total; ++c) {
        if (c != factor && counts_in(table, c) == quotients) return c;
    }
    return std::nullopt;
}

std::optional<std::size_t> total_of_processors(const ImportPlan& plan) {
    Columns counts;
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        if (plan.roles[c] == Role::unknown && plan.meanings[c].role == Role::processors && counts.size() < most_factors)
            counts.push_back(c);
    }
    std::optional<std::size_t> largest;
    for (const std::size_t total : counts) {
        const auto values = counts_in(plan.table, total);
        if (plan.table.varies(total) &&
            std::ranges::any_of(counts,
                                [&](std::size_t factor) { return cofactor(plan.table, values, factor).has_value(); }) &&
            (!largest || values > counts_in(plan.table, *largest)))
            largest = total;
    }
    return largest;
}

bool may_count_processors(const ImportPlan& plan, std::size_t column) {
    constexpr double most_unnamed_start = 8;
    const Role role = plan.meanings[column].role;
    const auto counts = counts_in(plan.table, column);
    return !counts.empty() &&
           (role == Role::processors ||
            (role == Role::unknown && (plan.processors.empty() || std::ranges::min(counts) <= most_unnamed_start)));
}

Names counts_among(const ImportPlan& plan, const Columns& columns) {
    std::map<std::size_t, std::vector<double>> counts;
    for (const std::size_t c : columns) {
        if (auto values = counts_in(plan.table, c); !values.empty() && counts.size() < most_factors)
            counts[c] = std::move(values);
    }
    const auto includes = [&](std::size_t total, std::size_t factor) {
        return is_multiple_of(counts[total], counts[factor]) || cofactor(plan.table, counts[total], factor);
    };
    Names names;
    for (const auto& entry : counts) names.push_back(plan.heading(entry.first));
    for (auto a = counts.begin(); a != counts.end(); ++a) {
        for (auto b = std::next(a); b != counts.end(); ++b) {
            if (!includes(a->first, b->first) && !includes(b->first, a->first))
                names.push_back(product_of(plan.heading(a->first), plan.heading(b->first)));
        }
    }
    return names;
}

void allow_any_processors(const ImportPlan& plan, Doubt& doubt) {
    Columns columns;
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        if ((may_count_processors(plan, c) || plan.roles[c] == Role::processors) && plan.table.varies(c))
            columns.push_back(c);
    }
    std::ranges::copy(counts_among(plan, columns), std::back_inserter(doubt.procs));
}

void allow_any_time(const ImportPlan& plan, Doubt& doubt) {
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        const Role role = plan.meanings[c].role;
        if (!plan.table.is_numeric(c)) continue;
        if (role == Role::time || role == Role::unknown) doubt.times.push_back(plan.heading(c));
        if (role != Role::rate && role != Role::unknown) continue;
        doubt.rates.push_back(plan.heading(c));
        for (std::size_t each = 0; each < plan.roles.size() && plan.times.empty(); ++each) {
            if (plan.meanings[each].role == Role::processors)
                doubt.rates.push_back(product_of(plan.heading(c), plan.heading(each)));
        }
    }
    if (std::ranges::count(plan.meanings, Role::processors, &Meaning::role) == 0) allow_any_processors(plan, doubt);
}

}  // namespace isoscope
