#include "core/measure/phase_split.hpp"

#include <numeric>

#include "core/analysis/hybrid/work_split.hpp"

namespace isoscope {
namespace {

/// Moves each phase's shares `part` of the way to those at which the devices' rates in a run would finish together.
void follow_rates(Runner::Plan& plan, const Runner::Timing& timing, double part) {
    for (std::size_t phase = 0; phase < timing.phase_seconds.size(); ++phase) {
        std::vector<double> rates;
        for (const Runner::Record& record : timing.members)
            rates.push_back(std::max(record.phases[phase].units, 0.5) / record.phases[phase].seconds);
        const double total = std::reduce(rates.begin(), rates.end());
        for (std::size_t m = 0; m < plan.size(); ++m) {
            plan[m].phase_shares[phase] = std::lerp(plan[m].phase_shares[phase], rates[m] / total, part);
            plan[m].rate = plan[m].phase_shares[phase];
        }
    }
}

Runner::Plan with_first_share_times(Runner::Plan plan, double factor) {
    for (double& share : plan.front().phase_shares) share *= factor;
    return plan;
}

/// The mean of about 10 ms of runs.
Runner::Timing short_timing(const TrialRun& run) {
    const Runner::Timing first = run(1);
    return first.seconds > 5e-3 ? first : run(std::min<std::int64_t>(std::llround(1e-2 / first.seconds), 32));
}

}  // namespace

void tune_phases(Runner& runner, const TrialRun& run, double warm_seconds) {
    const auto members = static_cast<double>(runner.size());
    Runner::Plan plan(runner.size(), {.units = 1, .phase_shares = std::vector(runner.phases().size(), 1 / members)});
    const Stopwatch watch;
    for (int round = 0; round < 3 || watch.seconds() < warm_seconds; ++round) {
        runner.assign(plan);
        follow_rates(plan, run(1), 1);
    }
    // Each variant loads the memory in its own way, and so has shares of its own.
    Tried best = best_variant(runner, [&](int variant) {
        set_variant(runner, plan, variant);
        // Smaller steps average out the noise of single runs.
        for (const double part : {1.0, 1.0, 0.6, 0.4}) {
            runner.assign(plan);
            follow_rates(plan, short_timing(run), part);
        }
        runner.assign(plan);
        return Tried{plan, typical_timing(run).seconds};
    });
    // Where devices slow each other down, finishing together need not be finishing first.
    for (const double factor : {0.8, 1.2}) {
        Runner::Plan other = with_first_share_times(best.plan, factor);
        runner.assign(other);
        if (const double seconds = typical_timing(run).seconds; seconds < 0.99 * best.seconds)
            best = {std::move(other), seconds};
    }
    runner.assign(best.plan);
}

}  // namespace isoscope
