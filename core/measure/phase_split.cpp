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

}  // namespace

void tune_phases(Runner& runner, const TrialRun& run, double warm_seconds) {
    const auto members = static_cast<double>(runner.size());
    Runner::Plan plan(runner.size(), {.units = 1, .phase_shares = std::vector(runner.phases().size(), 1 / members)});
    const Stopwatch watch;
    for (int round = 0; round < 3 || watch.seconds() < warm_seconds; ++round) {
        runner.assign(plan);
        follow_rates(plan, run(1), 1);
    }
    plan = with_fastest_variants(runner, run, plan);
    // Ever smaller steps average out the noise of single runs.
    for (const double part : {1.0, 1.0, 0.7, 0.5, 0.3}) {
        runner.assign(plan);
        follow_rates(plan, typical_timing(run), part);
    }
    runner.assign(plan);
}

}  // namespace isoscope
