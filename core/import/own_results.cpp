#include "core/import/own_results.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/base/statistics.hpp"
#include "core/import/column_arithmetic.hpp"

namespace isoscope {
namespace {

using Run = PlanCurves::Run;

/// Beyond the rounding of the cells. A file may take the mean of repeats, where we take the median.
constexpr double single_tolerance = 0.01;
constexpr double repeats_tolerance = 0.15;
/// Published tables have slips, so this share of the values must agree.
constexpr double least_agreeing = 0.8;

double value_at(const std::vector<double>& values, const Run& run) {
    std::vector<double> own;
    for (const std::size_t row : run.rows) {
        if (values[row] > 0) own.push_back(values[row]);
    }
    return own.empty() ? NAN : median(own);
}

/// Half the last digit of a value, over the value. A short one may have lost zeros at its end, so it counts as two
/// digits.
double rounding_of(double value) {
    for (int digits = 2; digits < 6; ++digits) {
        const double step = std::pow(10, std::floor(std::log10(value)) - digits + 1);
        if (std::abs(value / step - std::round(value / step)) < 1e-6) return std::min(step, 1.0) / 2 / value;
    }
    return 0;
}

bool is_near(double value, double expected, const Run& run, const Run& other) {
    return std::abs(std::log(value / expected)) <= rounding_of(value) + rounding_of(run.time) +
                                                       rounding_of(other.time) +
                                                       (run.rows.size() > 1 ? repeats_tolerance : single_tolerance);
}

/// A speedup over a serial time that each row has in a column of its own.
bool is_over_other_column(const PlanCurves& curves, std::size_t column, int power) {
    const auto values = curves.numbers(column);
    for (std::size_t c = 0; c < curves.table.columns.size(); ++c) {
        const auto serial = curves.numbers(c);
        const auto agrees = [&](const Run& run) {
            return is_near(value_at(values, run), value_at(serial, run) * std::pow(run.p, power) / run.time, run, run);
        };
        if (c != column && !serial.empty() && std::ranges::all_of(curves.curves, [&](const auto& curve) {
                return std::ranges::all_of(curve.runs, agrees);
            }))
            return true;
    }
    return false;
}

}  // namespace

Agreement agreement(const PlanCurves& curves, std::size_t column, int power) {
    const auto values = curves.numbers(column);
    double compared = 0;
    double exact = 0;
    double proportional = 0;
    for (const auto& [name, runs] : values.empty() ? std::vector<PlanCurves::Curve>{} : curves.curves) {
        const Run& base = runs.front();
        const auto expected = [&](const Run& run) { return base.time / run.time * std::pow(run.p / base.p, power); };
        const auto first = std::ranges::find_if(runs, [&](const Run& run) { return value_at(values, run) > 0; });
        for (auto run = first; run != runs.end(); ++run) {
            const double value = value_at(values, *run);
            if (run == first || std::isnan(value)) continue;
            ++compared;
            exact +=
                std::ranges::any_of(std::array{1.0, power == 0 ? base.p : 100},
                                    [&](double scale) { return is_near(value, scale * expected(*run), *run, base); })
                    ? 1
                    : 0;
            proportional +=
                is_near(value, value_at(values, *first) * expected(*run) / expected(*first), *run, *first) ? 1 : 0;
        }
    }
    return compared == 0                               ? Agreement::untested
           : exact >= least_agreeing * compared        ? Agreement::exact
           : proportional >= least_agreeing * compared ? Agreement::proportional
                                                       : Agreement::none;
}

bool may_be_ratio(const DataTable& table, std::size_t column) {
    const auto counts = counts_in(table, column);
    return counts.empty() || std::ranges::count(counts, 100) > 0;
}

void test_own_results(ImportPlan& plan, const PlanCurves& curves, const TableOptions& given) {
    Doubt doubt{.may_ignore = true};
    for (std::size_t c = 0; c < plan.roles.size(); ++c) {
        if (plan.roles[c] != Role::result &&
            (std::ranges::count(plan.following, c) == 0 || !may_be_ratio(plan.table, c)))
            continue;
        const Ratio ratio = plan.meanings[c].ratio;
        const int power = (ratio == Ratio::efficiency ? -1 : 0) + (given.is_weak ? 1 : 0);
        Agreement found = agreement(curves, c, power);
        if (ratio == Ratio::none) {
            if (found == Agreement::exact || agreement(curves, c, power - 1) == Agreement::exact)
                plan.reproduced.push_back(plan.heading(c));
            continue;
        }
        if (found == Agreement::none && is_over_other_column(curves, c, power)) found = Agreement::proportional;
        if (found == Agreement::proportional)
            plan.table.notes.push_back(
                fmt::format("the file's '{}' follows these times, but has another baseline than the fewest processors",
                            plan.heading(c)));
        if (found > Agreement::none) plan.reproduced.push_back(plan.heading(c));
        if (found != Agreement::none || given.is_weak) continue;
        doubt.columns.push_back(c);
        doubt.may_be_weak |= agreement(curves, c, power + 1) > Agreement::none;
    }
    // A speedup bears out the time, and only an efficiency the processors too.
    const bool is_time_known = !plan.reproduced.empty() || !(given.time + given.rate).empty();
    std::erase_if(doubt.columns, [&](std::size_t c) {
        return is_time_known && (plan.meanings[c].ratio == Ratio::speedup || !given.procs.empty());
    });
    if (doubt.columns.empty()) return;
    plan.reproduced.clear();
    doubt.why = fmt::format("the file's own {} is not what '{}' over '{}' gives", plan.quoted(doubt.columns),
                            plan.stated.time + plan.stated.rate, plan.stated.procs);
    allow_any_time(plan, doubt);
    allow_any_processors(plan, doubt);
    plan.doubts.push_back(std::move(doubt));
}

}  // namespace isoscope
