#include "core/analysis/ranks/rank_scalability.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/hybrid/heterogeneous_scalability.hpp"
#include "core/analysis/scaling/model_scalability.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {

std::shared_ptr<const Scalability> rank_scalability(const RankModel& model, const Series& series,
                                                    const std::vector<double>& ranks, double least_n, double most_n) {
    const bool is_simulated = !series.points.empty() && series.points.front()->origin == Origin::simulated;
    Scalability::About about{.title = fmt::format("{} on {}", series.title(), series.system),
                             .size_name = "n",
                             .p_name = "ranks",
                             .source = fmt::format("Points are {} times of the slowest rank. {}",
                                                   is_simulated ? "simulated" : "median", model.source()),
                             .baseline = "Baseline: the same algorithm on one rank.",
                             .work = [count = series.workload().work,
                                      factor = series.problem.work_factor()](double n) { return factor * count(n, 1); },
                             .proportions = series.problem.proportions};
    if (series.size_kind)
        about.source += fmt::format(" They hold for sizes that are {}.", to_string(*series.size_kind));
    if (model.textbook()) about.formulas = {model.formula()};
    for (const double p : ranks) about.machines.push_back({p, fmt::format("p = {}", p)});
    const auto steps = std::clamp(std::lround(4 * std::log2(most_n / least_n)), 0L, 256L);
    about.sizes = steps > 0 ? geometric_grid(least_n, most_n, steps + 1) : std::vector{least_n};
    Runs runs;
    for (const Point* point : series.points)
        runs[point->setup.ranks()][series.size_of(point->problem)] = measured_seconds(*point);
    return model_scalability(std::make_shared<RankModel>(model), std::move(about), {}, std::move(runs));
}

std::shared_ptr<const Scalability> rank_scalability(const RankModel& model, const Series& series) {
    const int most =
        std::ranges::max(series.points, {}, [](const Point* point) { return point->setup.ranks(); })->setup.ranks();
    std::vector<double> ranks;
    for (int p = 1; p <= most; p *= 2) {
        if (!model.textbook() || model.textbook()->objection(p).empty()) ranks.push_back(p);
    }
    for (const Point* point : series.points) {
        if (std::ranges::count(ranks, point->setup.ranks()) == 0) ranks.push_back(point->setup.ranks());
    }
    std::ranges::sort(ranks);
    return rank_scalability(model, series, ranks, series.size_of(series.points.front()->problem),
                            series.size_of(series.points.back()->problem));
}

}  // namespace isoscope
