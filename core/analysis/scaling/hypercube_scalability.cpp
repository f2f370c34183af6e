#include "core/analysis/scaling/hypercube_scalability.hpp"

#include <fmt/format.h>

#include "core/analysis/scaling/model_scalability.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {

std::shared_ptr<const Scalability> hypercube_scalability(const MppModel& model, double most_n, double most_p,
                                                         const std::string& costs_source, double work_factor,
                                                         double matching_p) {
    const MppCosts& costs = model.costs();
    const bool direct = model.algorithm().kind == MppKind::direct;
    Scalability::About about{
        .title = model.algorithm().title,
        .size_name = "n",
        .p_name = "processors",
        .source = fmt::format("Analytic model with t_c = {}, t_s = {}, t_w = {}{}.", format_seconds(costs.tc),
                              format_seconds(costs.ts), format_seconds(costs.tw), costs_source),
        .baseline = "Baseline: the same algorithm on one processor.",
        .origin = Origin::analytic,
        .formulas = {model.formula()},
        .work = [direct, operations = work_factor * update_operations(model.algorithm().kind)](double n) {
            return operations * n * (direct ? n : std::log2(n));
        }};
    if (is_three_dimensional(model.algorithm().kind)) about.proportions = {1, 1, 1};
    if (model.gathers()) {
        about.include_gather();
        about.source += " The result is then gathered along a binomial tree.";
    }
    if (const auto threshold = model.threshold())
        about.threshold = fmt::format(" Above E* = {:.3g}, n must grow faster than p.", *threshold);
    for (int k = 0; std::exp2(k) <= most_p; ++k) {
        if (const double p = std::exp2(k); model.objection(p).empty())
            about.machines.push_back({p, "p = " + format_size(p)});
    }
    about.sizes = analytic_sizes(most_n);
    const auto own = std::make_shared<MppModel>(model);
    if (matching_p > 1 && std::ranges::count(about.machines, matching_p, &Machine::p) == 0) {
        own->allow(matching_p);
        about.machines.insert(std::ranges::upper_bound(about.machines, matching_p, {}, &Machine::p),
                              {matching_p, "p = " + about_size(matching_p), "", false});
    }
    return model_scalability(own, std::move(about));
}

std::string workload_of(MppKind kind) {
    return kind == MppKind::direct ? "dft" : "fft";
}

double update_operations(MppKind kind) {
    return kind == MppKind::direct ? 8 : 5;
}

MeasuredCost measured_tc(std::span<const Point> points, const std::string& system, MppKind kind) {
    const std::string workload = workload_of(kind);
    const Point* best = nullptr;
    std::pair least{Precision::f64, double{INFINITY}};
    for (const Point& point : points) {
        const Problem& problem = point.problem;
        if (!point.usable() || point.system != system || problem.workload != workload || point.setup.threads() != 1 ||
            point.setup.device.is_hybrid() || problem.is_real() || problem.n < 2)
            continue;
        const auto n = static_cast<double>(problem.n);
        const std::pair rank{problem.precision, point.time.median / (static_cast<double>(problem.batch) * n *
                                                                     (kind == MppKind::direct ? n : std::log2(n)))};
        if (rank < least) {
            least = rank;
            best = &point;
        }
    }
    if (best == nullptr)
        throw InputError(
            fmt::format("t_c needs {} measured on one thread of {}: measure it with --threads 1", workload, system));
    return {least.second, fmt::format("{} of {}", describe(best->problem, best->setup), system), least.first};
}

}  // namespace isoscope
