#include "core/analysis/hypercube_scalability.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

/// Figures stop here: no machine holds more points.
constexpr double most_drawn_log2_n = 64;

Estimate analytic(double value) {
    return {.value = value, .origin = Origin::analytic};
}

class Hypercube : public Scalability {
public:
    Hypercube(const MppModel& model, double most_n, double most_p, const std::string& costs_source) : model_(model) {
        const MppCosts& costs = model.costs();
        const bool direct = model.algorithm().kind == MppKind::direct;
        about_ = {.title = model.algorithm().title + (model.gathers() ? gather_suffix : ""),
                  .size_name = "n",
                  .p_name = "processors",
                  .source = fmt::format("Analytic model with t_c = {}, t_s = {}, t_w = {}{}.", format_seconds(costs.tc),
                                        format_seconds(costs.ts), format_seconds(costs.tw), costs_source),
                  .baseline = "Baseline: the same algorithm on one processor.",
                  .origin = Origin::analytic,
                  .formulas = {model.formula()},
                  .work = [direct](double n) { return n * (direct ? n : std::log2(n)); }};
        if (model.gathers()) about_.source += " The result is then gathered along a binomial tree.";
        if (const auto threshold = model.threshold())
            about_.source += fmt::format(" Above E* = {:.3g}, n must grow faster than p.", *threshold);
        for (int k = 0; std::exp2(k) <= most_p; ++k) {
            if (const double p = std::exp2(k); model.objection(p).empty())
                about_.machines.push_back({p, "p = " + format_size(p)});
        }
        // Every power of two is on the grid, so that the edge of the valid region is too.
        const int octaves = static_cast<int>(std::log2(most_n)) - 2;
        const int steps = std::max(1, 64 / octaves);
        for (int i = 0; i <= octaves * steps; ++i)
            about_.sizes.push_back(std::exp2(2 + static_cast<double>(i) / steps));
    }

    Performance at(double size, std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        const double log2_n = std::log2(size);
        if (const std::string why = model_.objection(log2_n, p); !why.empty()) return Performance::none(size, why);
        const MppRun run = model_.run(log2_n, p);
        return {size, analytic(run.seconds), analytic(run.speedup), analytic(run.efficiency)};
    }

    std::vector<Estimate> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        std::vector<Estimate> results;
        for (const double target : efficiencies) {
            const double log2_n = model_.isoefficiency_log2_n(target, p);
            Estimate size = log2_n <= most_drawn_log2_n ? analytic(std::exp2(log2_n))
                                                        : Estimate::none(fmt::format("it needs n = 2^{:.4g}", log2_n));
            if (log2_n == model_.least_log2_n(p)) size.note = "limited by concurrency";
            results.push_back(size);
        }
        return results;
    }

private:
    MppModel model_;
};

}  // namespace

std::shared_ptr<const Scalability> hypercube_scalability(const MppModel& model, double most_n, double most_p,
                                                         const std::string& costs_source) {
    return std::make_shared<Hypercube>(model, most_n, most_p, costs_source);
}

MeasuredCost measured_tc(std::span<const Point> points, const std::string& system, MppKind kind) {
    const std::string workload = kind == MppKind::direct ? "dft" : "fft";
    const Point* best = nullptr;
    std::pair least{Precision::f64, double{INFINITY}};
    for (const Point& point : points) {
        const Problem& problem = point.problem;
        if (!point.usable() || point.system != system || problem.workload != workload || point.setup.threads != 1 ||
            point.setup.is_hybrid() || problem.n < 2)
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
