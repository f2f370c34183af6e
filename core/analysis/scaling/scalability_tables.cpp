#include "core/analysis/scaling/scalability_tables.hpp"

#include <map>

#include <fmt/format.h>

#include "core/analysis/scaling/finding.hpp"
#include "core/analysis/scaling/scaling_laws.hpp"
#include "core/analysis/scaling/typed_model.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

Table required_sizes(const Scalability::About& about, const std::vector<double>& targets, std::vector<double> counts,
                     const std::function<Estimate(double target, double p)>& solve) {
    Table table{
        .columns = {"efficiency", "p", "n", "n_low", "n_high", "extrapolated", "baseline_p", "origin", "reason"}};
    if (counts.empty()) std::ranges::transform(about.machines, std::back_inserter(counts), &Machine::p);
    check_row_count(targets.size(), counts.size());
    for (const double target : targets) {
        for (const double p : counts) {
            const Estimate size = solve(target, p);
            const bool known = size.exists() && !size.is_bound;
            table.rows.push_back({target, number_cell(p), known ? number_cell(size.value) : Cell{},
                                  number_cell(size.low), std::isfinite(size.high) ? number_cell(size.high) : Cell{},
                                  known ? Cell{size.extrapolated} : Cell{}, number_cell(about.baseline_p),
                                  known ? Cell{to_string(size.origin)} : Cell{}, text_cell(size.note)});
        }
    }
    return table;
}

double largest_count(const Scalability::About& about, const std::vector<double>& counts) {
    return counts.empty() ? about.machines.back().p : std::ranges::max(counts);
}

}  // namespace

Observations timed_points(const Scalability& scaling) {
    Observations points{.names = {"n", "p"}};
    for (std::size_t m = 0; m < scaling.about().machines.size(); ++m) {
        for (const Performance& run : scaling.observations(m)) {
            points.inputs.push_back({run.size, scaling.about().machines[m].p});
            points.targets.push_back(run.seconds.value);
        }
    }
    return points;
}

Table speedup_table(const Scalability& scaling) {
    Table table{.columns = {"n", "p", "seconds", "speedup", "efficiency", "karp_flatt", "efficiency_low",
                            "efficiency_high", "baseline_p", "origin", "reason"}};
    const auto& about = scaling.about();
    std::map<std::pair<double, double>, std::vector<Cell>> rows;
    for (std::size_t m = 0; m < about.machines.size(); ++m) {
        const double p = about.machines[m].p;
        for (const Performance& run : scaling.observations(m)) {
            const Estimate fraction =
                run.speedup.exists() ? karp_flatt(run.speedup, p / about.baseline_p) : run.speedup;
            rows[{run.size, p}] = {number_cell(run.size),
                                   number_cell(p),
                                   run.seconds.value,
                                   number_cell(run.speedup.value),
                                   number_cell(run.efficiency.value),
                                   number_cell(fraction.value),
                                   number_cell(run.efficiency.low),
                                   number_cell(run.efficiency.high),
                                   number_cell(about.baseline_p),
                                   to_string(run.seconds.origin),
                                   text_cell(fraction.note)};
        }
    }
    for (auto& [key, row] : rows) table.rows.push_back(std::move(row));
    return table;
}

Table isoefficiency_table(const Scalability& scaling, const std::vector<double>& targets) {
    return required_sizes(scaling.about(), targets, {}, [&](double target, double p) {
        return scaling.required_sizes({&target, 1}, scaling.nearest_machine(p)).front();
    });
}

Table isoefficiency_table(const MeasuredScaling& scaling, const std::vector<double>& targets,
                          const std::vector<double>& counts) {
    Table table = required_sizes(scaling.about(), targets, counts,
                                 [&](double target, double p) { return scaling.required_size(target, p); });
    const OverheadModel& model = scaling.model();
    const bool fits = model.misfit().empty();
    table.columns.insert(table.columns.end() - 1, "ceiling");
    for (auto& row : table.rows) {
        const double ceiling = fits ? model.ceiling(number_in(row[1]).value_or(1)) : 1;
        row.insert(row.end() - 1, ceiling < 0.999 ? Cell{ceiling} : Cell{});
    }
    if (fits) {
        table.summary = {{"model", model.formula()}, {"growth", model.growth()}};
        for (const auto& [fact, text] : {std::pair{"cause", model.cause()}, {"doubt", model.doubt()}}) {
            if (!text.empty()) table.summary.emplace_back(fact, text);
        }
    } else {
        table.summary = {{"model", "none, so sizes follow the measurements: " + model.misfit()}, {"growth", Cell{}}};
    }
    table.summary.emplace_back("finding", finding_at(scaling, targets.front(), largest_count(scaling.about(), counts)));
    return table;
}

Table isoefficiency_table(const MeasuredScaling& scaling, const std::vector<double>& targets,
                          const std::vector<double>& counts, const TypedFormula& typed) {
    const auto& about = scaling.about();
    const FittedConstants fitted = fit_constants(Expression(typed.time), timed_points(scaling), typed.constants);
    const TypedModel model({typed.time, "", fitted.values}, about.baseline_p);
    const auto solve = [&](double target, double p) {
        Estimate size = model.required_sizes({&target, 1}, p).front();
        if (!size.exists() || size.is_bound) return size;
        size.origin = Origin::predicted;
        size.extrapolated =
            p > about.machines.back().p || size.value > about.sizes.back() || size.value < about.sizes.front();
        std::vector<double> drawn;
        for (const Constants& constants : fitted.draws) {
            const Estimate other = model.with(constants).required_sizes({&target, 1}, p).front();
            drawn.push_back(other.exists() ? other.value : INFINITY);
        }
        if (drawn.empty()) return size;
        const auto [low, high] = middle_95(drawn);
        size.low = std::min(size.value, low);
        size.high = std::max(size.value, high);
        return size;
    };
    Table table = required_sizes(about, targets, counts, solve);
    const double most = largest_count(about, counts);
    const std::string growth = model.growth(targets.front(), most);
    table.summary = {
        {"model", model.formula().text + ", with " + constants_text(fitted.values)},
        {"model_error", fitted.error},
        {"growth",
         text_cell(growth.empty() ? "" : fmt::format("at E = {:g}, W grows as {}", targets.front(), growth))}};
    if (fitted.error > 0.12)
        table.summary.emplace_back(
            "doubt",
            fmt::format("the formula is off by {:.0f}% on the times, and the intervals assume that it is right",
                        100 * fitted.error));
    table.summary.emplace_back("finding", size_sentence(about, targets.front(), {most}, solve(targets.front(), most)) +
                                              (growth.empty() ? "" : " Work must grow as " + growth + "."));
    return table;
}

}  // namespace isoscope
