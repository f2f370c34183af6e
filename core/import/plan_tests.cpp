#include "core/import/plan_tests.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/base/statistics.hpp"
#include "core/import/column_arithmetic.hpp"
#include "core/import/own_results.hpp"

namespace isoscope {
namespace {

/// An ordinary speedup rises as a power of p between these. At 0 nothing speeds up, and at 2 efficiency rises as p
/// does.
constexpr double least_ordinary_slope = 0.1;
constexpr double most_ordinary_slope = 1.5;
/// Under weak scaling, the time stays about the same.
constexpr double most_weak_slope = 0.7;

/// Pooled rows differ systematically if their times typically lie this far from their median, as a logarithm, and a
/// column explains this many times more of that than chance would.
constexpr double least_pooled_spread = 0.15;
constexpr double least_variance_ratio = 30;

std::vector<double> processors_in(const ImportPlan& plan) {
    const auto column = plan.table.find(plan.stated.procs);
    return column ? counts_in(plan.table, *column) : std::vector<double>{};
}

/// Whether a column that changes with the processors only restates them, the size or the time.
bool is_explained(const ImportPlan& plan, const PlanCurves& curves, std::size_t c) {
    const auto values = curves.numbers(c);
    const auto counts = counts_in(plan.table, c);
    const auto processors = processors_in(plan);
    if (values.empty()) return false;
    if (!counts.empty()) {
        const bool divides =
            std::ranges::equal(processors, counts, [](double p, double count) { return std::fmod(p, count) == 0; });
        if (cofactor(plan.table, processors, c) || (plan.meanings[c].is_nodes && (divides || processors.empty())))
            return true;
    }
    if (!plan.sizes.empty() && (plan.meanings[c].is_side || plan.table.numbers(c) == plan.sizes)) return true;
    if (std::ranges::none_of(values, [](double value) { return std::isnan(value); }) && has_odd_fractions(values))
        return true;
    if (may_be_ratio(plan.table, c) && std::max(agreement(curves, c, 0), agreement(curves, c, -1)) == Agreement::exact)
        return true;
    // A rate in whole numbers falls as the time rises. Where the speedup is ideal, so would any count.
    return plan.meanings[c].role == Role::unknown && std::abs(curves.slope() - 1) > 0.1 &&
           agreement(curves, c, 0) > Agreement::none;
}

void test_following(ImportPlan& plan, const PlanCurves& curves) {
    Doubt doubt{.may_ignore = true};
    for (const std::size_t c : plan.following) {
        if (is_explained(plan, curves, c)) continue;
        doubt.columns.push_back(c);
        if (!plan.table.is_numeric(c)) continue;
        const Role role = plan.meanings[c].role;
        const auto own = plan.table.find(plan.stated.procs);
        if (own && may_count_processors(plan, c))
            std::ranges::copy(counts_among(plan, {*own, c}), std::back_inserter(doubt.procs));
        if (role == Role::processors) continue;
        if (plan.stated.rate.empty()) doubt.times.push_back(plan.stated.time + "/" + plan.heading(c));
        if (std::ranges::adjacent_find(plan.sizes, std::not_equal_to{}) != plan.sizes.end()) continue;
        doubt.sizes.push_back(plan.heading(c));
        doubt.may_be_weak = true;
    }
    if (doubt.columns.empty()) return;
    doubt.why = plan.quoted(doubt.columns) + (doubt.columns.size() == 1 ? " changes" : " change") +
                " together with the processors, so the times may not be comparable";
    plan.doubts.push_back(std::move(doubt));
}

/// A column that is a factor or a multiple of the processors is no independent setting.
void test_arithmetic(ImportPlan& plan, const TableOptions& given) {
    const auto own = plan.table.find(plan.stated.procs);
    if (!own || !given.parameters.empty() || !given.procs.empty()) return;
    for (const std::size_t c : plan.separating) {
        const auto other = cofactor(plan.table, processors_in(plan), c);
        const auto rest = other ? other : cofactor(plan.table, counts_in(plan.table, c), *own);
        if (!rest || plan.roles[*rest] == Role::size) continue;
        const auto [total, factor] = other ? std::pair(*own, c) : std::pair(c, *own);
        Doubt& doubt = plan.doubts.emplace_back(
            Doubt{.columns = {factor, *rest},
                  .why = fmt::format("'{}' is '{}' times '{}', and there are several ways to reach one count",
                                     plan.heading(total), plan.heading(factor), plan.heading(*rest)),
                  .procs = {plan.heading(total)}});
        doubt.may_ignore = other.has_value();
        return;
    }
}

/// The variance that a column explains among pooled rows, over what it leaves, for each degree of freedom.
double variance_ratio(const PlanCurves& curves, std::size_t column, bool may_be_a_count) {
    const auto counts = may_be_a_count ? curves.numbers(column) : std::vector<double>{};
    std::map<std::string_view, std::array<double, 2>> levels;
    double total = 0, freedom = 0, products = 0, squares = 0;
    for (const auto& curve : curves.curves) {
        for (const auto& [p, time, rows] : curve.runs) {
            const auto centred = [&own = rows](const std::vector<double>& values, std::size_t row) {
                return std::log(values[row] / values[own.front()]);
            };
            double mean = 0, mean_count = 0;
            for (const std::size_t row : rows) {
                mean += centred(curves.times, row) / static_cast<double>(rows.size());
                mean_count += counts.empty() ? 0 : centred(counts, row) / static_cast<double>(rows.size());
            }
            for (const std::size_t row : rows.size() > 1 ? rows : Columns{}) {
                const double deviation = centred(curves.times, row) - mean;
                const double count = counts.empty() ? 0 : centred(counts, row) - mean_count;
                auto& [sum, size] = levels[curves.table.columns[column].cells[row]];
                sum += deviation, ++size, total += deviation * deviation, products += deviation * count,
                    squares += count * count;
            }
            freedom += static_cast<double>(rows.size()) - 1;
        }
    }
    const auto ratio = [&](double explained, double used) {
        return used > 0 && freedom > used ? explained / used / (std::max(total - explained, 1e-12) / (freedom - used))
                                          : 0;
    };
    double by_levels = 0;
    for (const auto& [level, sums] : levels) by_levels += sums[0] * sums[0] / sums[1];
    return std::fmax(ratio(by_levels, static_cast<double>(levels.size()) - 1),
                     squares > 0 ? ratio(products * products / squares, 1) : 0);
}

void test_repeats(ImportPlan& plan, const PlanCurves& curves, const TableOptions& given, bool is_offer) {
    std::vector<double> spreads;
    for (const auto& curve : curves.curves) {
        for (const auto& [p, time, rows] : curve.runs) {
            for (const std::size_t row : rows.size() > 1 ? rows : Columns{})
                spreads.push_back(std::abs(std::log(curves.times[row] / time)));
        }
    }
    if (spreads.empty() || median(spreads) < least_pooled_spread || plan.column_of(Role::rank)) return;
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        const Role role = plan.roles[c];
        const bool is_stated = role == Role::ignored && !(given.ignore + given.parameters).empty();
        const bool is_count = role == Role::counter || role == Role::ignored;
        if ((is_stated && !is_offer) || !(is_count || (role == Role::result && !counts_in(plan.table, c).empty())) ||
            variance_ratio(curves, c, is_count) < least_variance_ratio)
            continue;
        Doubt& doubt = plan.doubts.emplace_back(
            Doubt{.columns = {c},
                  .why = fmt::format("the times differ with '{}', so its rows are no repeats", plan.heading(c)),
                  .may_separate = true});
        if (plan.table.is_numeric(c) && plan.stated.rate.empty())
            doubt.times = {plan.stated.time + "/" + plan.heading(c)};
    }
}

void test_series(ImportPlan& plan, const PlanCurves& curves) {
    std::set<double> counts;
    for (const auto& curve : curves.curves) counts.insert({curve.runs.front().p, curve.runs.back().p});
    const auto alone = std::ranges::count(curves.curves, 1, [](const auto& curve) { return curve.runs.size(); });
    if (counts.size() < 2 || alone < 2 || 2 * alone < std::ssize(curves.curves)) return;
    Doubt doubt{.columns = plan.separating, .is_hint = true, .may_ignore = true};
    for (const std::size_t c : plan.separating) {
        if (plan.stated.rate.empty() && !counts_in(plan.table, c).empty())
            doubt.times.push_back(plan.stated.time + "/" + plan.heading(c));
    }
    if (const auto size = plan.sizes.empty() ? std::nullopt : plan.table.find(plan.stated.size)) {
        doubt.columns.push_back(*size);
        doubt.sizes = {product_of(plan.stated.size, plan.stated.procs)};
    }
    doubt.why = fmt::format("with a series for each {}, most have one count of processors, and so no speedup",
                            doubt.columns.empty() ? "size" : plan.quoted(doubt.columns));
    allow_any_processors(plan, doubt);
    plan.doubts.push_back(std::move(doubt));
}

void test_physics(ImportPlan& plan, const PlanCurves& curves) {
    const double slope = curves.slope();
    if (!(slope < least_ordinary_slope || slope > most_ordinary_slope)) return;
    const std::string time = !plan.wide.empty() ? plan.wide.front() + "…" : plan.stated.time + plan.stated.rate;
    Doubt doubt{.why = fmt::format("by '{}' over '{}', the speedup {}", time, plan.stated.procs,
                                   slope > 1      ? "rises far faster than p"
                                   : slope > -0.5 ? "stays at about 1"
                                                  : "falls as p rises"),
                .is_hint = true};
    const auto column = plan.table.find(time);
    if (column) doubt.columns = {*column};
    allow_any_processors(plan, doubt);
    if (!plan.stated.rate.empty() && plan.wide.empty()) doubt.rates = {product_of(time, plan.stated.procs)};
    if (!plan.wide.empty() && !plan.seconds_per_unit) doubt.rates = {join(plan.wide, ",")};
    // A plain time may well fail to fall. One with another name may be a rate, a sum over the processors, or no time at
    // all.
    if (column && plan.stated.rate.empty() && plan.meanings[*column].distance > 2) {
        allow_any_time(plan, doubt);
        if (plan.table.unit(*column).empty()) doubt.rates.push_back(time);
        if (contains_any(lower(time), {"cpu", "core"})) doubt.times.push_back(time + "/(" + plan.stated.procs + ")");
    }
    plan.doubts.push_back(std::move(doubt));
}

}  // namespace

void test_plan(ImportPlan& plan, const PlanCurves& curves, const TableOptions& given, bool is_offer) {
    if (plan.is_ours || plan.times.empty()) return;
    // Under weak scaling, much else grows with the size.
    given.is_weak && !given.size.empty() ? plan.ignore(plan.following) : test_following(plan, curves);
    if (plan.table.is_formatted || given.fitted) return;
    if (plan.processors.empty() && given.procs.empty()) {
        Doubt& doubt = plan.doubts.emplace_back(Doubt{.why = "no column is known for the processors", .is_hint = true});
        allow_any_processors(plan, doubt);
    }
    test_own_results(plan, curves, given);
    test_arithmetic(plan, given);
    test_repeats(plan, curves, given, is_offer);
    if (!given.is_weak) {
        test_series(plan, curves);
        test_physics(plan, curves);
    } else if (is_offer && !(plan.stated.rate.empty() ? std::abs(curves.slope()) < most_weak_slope
                                                      : curves.slope() > -most_weak_slope)) {
        plan.doubts.push_back({.why = "the times are far from level", .is_hint = true});
    }
}

}  // namespace isoscope
