#include "core/query/size_search.hpp"

#include <set>

#include <fmt/format.h>

#include "core/analysis/scaling/finding.hpp"

namespace isoscope {
namespace {

constexpr int most_search_steps = 6;
/// A step goes at most this many doublings of the work beyond the timed sizes, so a wild prediction costs little.
constexpr int most_step_doublings = 3;
/// A run is at the target if it is this near, or within about a standard error: a quarter of its interval.
constexpr double efficiency_tolerance = 0.02;

bool is_at_target(const Estimate& efficiency, double target) {
    return std::abs(efficiency.value - target) <=
           std::fmax(efficiency_tolerance, (efficiency.high - efficiency.low) / 4);
}

/// NaN if no run would tell more.
double size_to_try(const TimedSeries& timed, const Scalability& subject, const Finding& found, std::size_t machine) {
    const auto& sizes = subject.about().sizes;
    if (!found.required.exists() && !found.next_run) return subject.runs(machine).empty() ? sizes.back() : NAN;
    const double wanted = found.required.exists() ? found.required.value : found.next_run->size;
    return std::ceil(std::clamp(wanted, timed.model().size_after_doublings(sizes.front(), -most_step_doublings),
                                timed.model().size_after_doublings(sizes.back(), most_step_doublings)) *
                     (1 - 1e-9));
}

}  // namespace

SizeSearch search_size(ProgramSweep& sweep, const Settings& series, double target, double p) {
    SizeSearch search;
    const auto ended = [&](std::string why) {
        search.reason = std::move(why);
        return search;
    };
    for (std::set<double> tried; search.steps < most_search_steps; ++search.steps) {
        const TimedSeries timed = sweep.timed_series().at(series);
        const auto subject = timed.scalability({.counts = {p}});
        const double baseline_p = subject->about().baseline_p;
        if (p == baseline_p) return search;
        const std::size_t machine = subject->nearest_machine(p);
        const double wanted = size_to_try(timed, *subject, judge(*subject, target, machine), machine);
        if (std::isnan(wanted)) return search;
        const double size = sweep.size_near(wanted, series, {baseline_p, p});
        if (std::isnan(size)) return ended("the program takes no size near the predicted one");
        if (!tried.insert(size).second) return ended("no size is nearer to the target than the one that ran");

        const Performance expected = subject->predict(size, machine);
        const bool is_new = std::ranges::count(subject->runs(machine), size, &Performance::size) == 0;
        std::vector<std::pair<Task, Estimate>> runs;
        for (const double count : {baseline_p, p}) {
            const auto task = sweep.plan().task_at(series, std::llround(size), static_cast<int>(count));
            if (!task || p > (sweep.capacity() > 0 ? sweep.capacity() : max_threads))
                return ended("this machine cannot run that p");
            runs.emplace_back(*task, is_new && expected.efficiency.exists()
                                         ? timed.model().predict(std::array{size, count})
                                         : Estimate{});
        }
        // The first step always runs, since to verify at all was asked for.
        if (!sweep.has_time_to_verify(search.steps == 0 ? 0 : expected.seconds.value * (1 + expected.speedup.value)))
            return ended("the budget ended before a run was at the target");
        if (const std::string why = sweep.run_predicted(runs); !why.empty()) return ended(why);

        const auto after = sweep.timed_series().at(series).scalability({.baseline_p = baseline_p});
        const Performance run = after->at(size, after->nearest_machine(p));
        if (!search.nearest ||
            std::abs(run.efficiency.value - target) < std::abs(search.nearest->efficiency.value - target))
            std::tie(search.nearest, search.predicted_efficiency) =
                std::pair(run, is_new ? expected.efficiency.value : NAN);
        if (is_at_target(run.efficiency, target)) {
            ++search.steps;
            return search;
        }
    }
    return ended(fmt::format("none of {} sizes ran at the target", most_search_steps));
}

}  // namespace isoscope
