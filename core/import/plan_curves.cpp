#include "core/import/plan_curves.hpp"

#include <algorithm>
#include <cmath>

#include <boost/container_hash/hash.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/statistics.hpp"
#include "core/base/thinned.hpp"

namespace isoscope {
namespace {

constexpr std::size_t most_kept_cells = 200'000;

}  // namespace

PlanCurves::PlanCurves(const ImportPlan& plan, bool is_weak) {
    const bool has_size = !is_weak && !plan.sizes.empty();
    const auto curve_of = [&](std::size_t row) {
        std::size_t hash = has_size ? std::hash<double>{}(plan.sizes[row]) : 0;
        for (const std::size_t c : plan.separating)
            boost::hash_combine(hash, std::hash<std::string>{}(plan.table.columns[c].cells[row]));
        return hash;
    };
    const std::size_t most_rows = std::max<std::size_t>(most_kept_cells / plan.roles.size(), 1000);
    const std::size_t stride = 1 + plan.times.size() / most_rows;
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < std::min(plan.times.size(), plan.processors.size()); ++row) {
        if (plan.outcomes[row] == nullptr && plan.times[row] > 0 && plan.processors[row] > 0 &&
            (rows.empty() || curve_of(row) % stride == curve_of(rows.front()) % stride))
            rows.push_back(row);
    }
    rows = thinned(rows, 2 * most_rows);
    table = plan.table.some_rows(rows);

    std::map<std::size_t, std::size_t> known;
    std::vector<std::map<double, std::vector<std::size_t>>> grouped;
    for (const std::size_t row : rows) {
        const auto [entry, is_new] = known.try_emplace(curve_of(row), curves.size());
        if (is_new) {
            Names words;
            if (has_size) words.push_back("n = " + format_size(plan.sizes[row]));
            for (const std::size_t c : plan.separating)
                words.push_back(plan.heading(c) + " = " + plan.table.columns[c].cells[row]);
            curves.push_back({join(words, ", ")});
            grouped.emplace_back();
        }
        grouped[entry->second][plan.processors[row]].push_back(times.size());
        times.push_back(plan.times[row]);
    }
    for (std::size_t k = 0; k < curves.size(); ++k) {
        for (auto& [p, own] : grouped[k]) {
            std::vector<double> values;
            for (const std::size_t row : own) values.push_back(times[row]);
            curves[k].runs.push_back(
                {p, plan.column_of(Role::rank) ? std::ranges::max(values) : median(values), std::move(own)});
        }
    }
}

double PlanCurves::slope() const {
    std::vector<double> slopes;
    for (const auto& [name, runs] : curves) {
        // A speedup may fall after its peak, so a curve that has one is judged up to there.
        const Run& fastest = *std::ranges::min_element(runs, {}, &Run::time);
        const Run& last = fastest.time < 0.9 * runs.front().time ? fastest : runs.back();
        if (runs.size() > 1)
            slopes.push_back(std::log(runs.front().time / last.time) / std::log(last.p / runs.front().p));
    }
    return slopes.empty() ? NAN : median(slopes);
}

std::vector<double> PlanCurves::numbers(std::size_t column) const try {
    return table.is_numeric(column) ? table.numbers(column) : std::vector<double>{};
} catch (const InputError&) {
    return {};
}

}  // namespace isoscope
