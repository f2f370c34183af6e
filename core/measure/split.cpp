#include "core/measure/split.hpp"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/analysis/hybrid/work_split.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

int variants_of(const Runner& runner) {
    int most = 1;
    for (std::size_t m = 0; m < runner.size(); ++m) most = std::max(most, runner.executor(m).traits().variants);
    return most;
}

/// A part of a grain takes as long as a whole one, so the coarsest device fills its last from the finest.
void fill_last_grain(const Runner& runner, Runner::Plan& plan) {
    std::vector<std::int64_t> grains;
    for (std::size_t m = 0; m < plan.size(); ++m) grains.push_back(runner.executor(m).traits().grain);
    const auto [finest, coarsest] = std::ranges::minmax_element(grains);
    std::int64_t& taker = plan[coarsest - grains.begin()].units;
    std::int64_t& giver = plan[finest - grains.begin()].units;
    const std::int64_t spare = (*coarsest - taker % *coarsest) % *coarsest;
    if (*coarsest == *finest || 2 * spare > giver) return;
    taker += spare;
    giver -= spare;
}

/// A device with a small share delays the whole run if it is late, and costs little if it is early. So it passes up to
/// a tenth of its work, in whole grains, to the device with the most.
void leave_slack(const Runner& runner, Runner::Plan& plan) {
    const auto largest = std::ranges::max_element(plan, {}, &Runner::Part::units);
    const std::int64_t grain = runner.executor(largest - plan.begin()).traits().grain;
    for (Runner::Part& part : plan) {
        if (10 * part.units > largest->units) continue;
        const std::int64_t slack = part.units / 10 / grain * grain;
        part.units -= slack;
        largest->units += slack;
    }
}

Runner::Plan plan_for(const Runner& runner, std::int64_t units, const std::vector<double>& rates, bool steals) {
    Runner::Plan plan;
    for (const std::int64_t share : apportion(units, rates, 1))
        plan.push_back({share, steals ? rates[plan.size()] : 0});
    fill_last_grain(runner, plan);
    return plan;
}

std::vector<double> rates_in(const Runner::Timing& timing) {
    std::vector<double> rates;
    for (const Runner::Record& record : timing.members)
        rates.push_back(std::max(record.units, 0.5) / record.finished_seconds);
    return rates;
}

/// From runs that steal nothing, for a costly theft makes devices finish together whatever their shares. The first two
/// have only part of the problem, because the rates are not known yet.
std::vector<double> warm_rates(Runner& runner, const TrialRun& run, std::int64_t units, double warm_seconds) {
    std::vector<double> rates(runner.size(), 1);
    const Stopwatch watch;
    for (int round = 0; round < 2 || watch.seconds() < warm_seconds; ++round) {
        const std::int64_t divisor = round == 0 ? 64 : round == 1 ? 8 : 1;
        runner.assign(plan_for(runner, std::max(units / divisor, std::ssize(rates)), rates, false));
        rates = rates_in(typical_timing(run));
    }
    return rates;
}

Tried balance(Runner& runner, const TrialRun& run, std::int64_t units, std::vector<double> rates, int variant) {
    Tried best;
    bool is_settled = false;
    for (int round = 0; round < 6 && !is_settled; ++round) {
        Runner::Plan plan = plan_for(runner, units, rates, true);
        set_variant(runner, plan, variant);
        runner.assign(plan);
        const Runner::Timing timing = typical_timing(run);
        rates = rates_in(timing);
        is_settled = round > 0;
        for (std::size_t m = 0; m < plan.size(); ++m) {
            plan[m].rate = rates[m];
            is_settled &= timing.members[m].finished_seconds > 0.97 * timing.seconds &&
                          timing.members[m].units > 0.9 * plan[m].units;
        }
        if (timing.seconds < best.seconds) best = {plan, timing.seconds};
    }
    return best;
}

}  // namespace

void set_variant(const Runner& runner, Runner::Plan& plan, int variant) {
    for (std::size_t m = 0; m < plan.size(); ++m)
        plan[m].variant = std::min(variant, runner.executor(m).traits().variants - 1);
}

Tried best_variant(const Runner& runner, const std::function<Tried(int variant)>& attempt) {
    Tried best;
    for (int variant = 0; variant < variants_of(runner); ++variant) {
        if (Tried tried = attempt(variant); tried.seconds < best.seconds) best = std::move(tried);
    }
    return best;
}

Runner::Timing typical_timing(const TrialRun& run) {
    std::vector<Runner::Timing> runs{run(1)};
    const auto repeats = std::clamp<std::int64_t>(std::llround(1e-3 / runs[0].seconds), 1, 32);
    if (repeats > 1) runs.clear();
    for (const Stopwatch watch; runs.size() < 7 && runs.size() * (runs.empty() ? 0 : runs[0].seconds) < 0.1 &&
                                (runs.size() < 3 || watch.seconds() < 0.02);)
        runs.push_back(run(repeats));
    std::ranges::sort(runs, {}, &Runner::Timing::seconds);
    return runs[(runs.size() - 1) / 2];
}

void tune_fixed(Runner& runner, const TrialRun& run, std::span<const std::int64_t> shares) {
    Runner::Plan plan;
    for (const std::int64_t units : shares) plan.push_back({units});
    const auto try_variant = [&](int variant) {
        set_variant(runner, plan, variant);
        runner.assign(plan);
        // The caches need a few runs to forget the other variant.
        typical_timing(run);
        return Tried{plan, typical_timing(run).seconds};
    };
    runner.assign(variants_of(runner) == 1 ? plan : best_variant(runner, try_variant).plan);
}

double warm_up_seconds(double budget_seconds) {
    return std::min(budget_seconds, 0.2);
}

void tune_for_stealing(Runner& runner, const TrialRun& run, std::int64_t units, double warm_seconds) {
    const std::vector<double> rates = warm_rates(runner, run, units, warm_seconds);
    auto [best, best_seconds] =
        best_variant(runner, [&](int variant) { return balance(runner, run, units, rates, variant); });
    // Smaller pieces end more evenly, and cost more to hand out.
    for (std::size_t m = 0; m < best.size(); ++m) {
        const Executor::Traits traits = runner.executor(m).traits();
        for (Runner::Plan plan = best; traits.piece / plan[m].piece_divisor >= 2 * traits.grain; best = plan) {
            plan[m].piece_divisor *= 2;
            runner.assign(plan);
            const double seconds = typical_timing(run).seconds;
            if (seconds > 0.99 * best_seconds) break;
            best_seconds = seconds;
        }
    }
    leave_slack(runner, best);
    runner.assign(best);
}

bool pays(const Runner::Timing& all, std::size_t member, double seconds_without) {
    const double late_seconds = 1.07 * all.members[member].finished_seconds;
    return seconds_without >= 1.02 * all.seconds && seconds_without >= 0.97 * late_seconds;
}

}  // namespace isoscope
