#include "core/cluster/rank_point.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/cluster/checked_run.hpp"

namespace isoscope {
namespace {

struct RanksTiming {
    /// The slowest rank's, for one run.
    double seconds = 0;
    /// The part of that which it spent in sending, receiving and waiting. The rest is its working time.
    double swapping_fraction = 0;
    double load_balance = 1;
    double communication_efficiency = 1;
};

RanksTiming time_runs(Ranks& ranks, const CheckedRun& subject, std::int64_t repeats) {
    if (!Ranks::are_simulated()) Ranks::barrier();
    ranks.take_swap_seconds();
    const double start = Ranks::clock_seconds();
    for (std::int64_t run = 0; run < repeats; ++run) subject.run();
    const double own = Ranks::clock_seconds() - start;
    const double swapping = ranks.take_swap_seconds();
    // The messages of ranks that are done must not slow down those that are not.
    ranks.outwait_all();
    const double slowest = Ranks::greatest(own);
    const double most_working = Ranks::greatest(own - swapping);
    std::array<long double, 1> all_working{own - swapping};
    Ranks::add_up(all_working);
    return {slowest / static_cast<double>(repeats), Ranks::greatest(own == slowest ? swapping / own : 0),
            static_cast<double>(all_working[0]) / ranks.count() / most_working, most_working / slowest};
}

/// Plans that were searched for on a busy machine are forgotten.
CheckedRun prepare_while_idle(const RankTask& task, double busy_limit) {
    const Ranks& ranks = task.ranks;
    if (Ranks::are_simulated() || ranks.oversubscribed()) return prepare_on_ranks(task);
    const Facts known = FftwPlan::wisdom();
    const CoreWatch watch(ranks.cores());
    CheckedRun subject = prepare_on_ranks(task);
    const CoreUsage usage = watch.usage();
    const double share = Ranks::greatest(usage.wall_seconds >= CoreWatch::least_seconds ? usage.busy_share() : 0);
    if (share > busy_limit) FftwPlan::use_wisdom(known);
    check_busy_share(share, busy_limit);
    return subject;
}

Timeable on_all_ranks(const Ranks& ranks, Timeable subject) {
    subject.cores = ranks.cores();
    subject.is_oversubscribed = ranks.oversubscribed();
    subject.worst = Ranks::greatest;
    return subject;
}

class RankRun : public PreparedRun {
public:
    RankRun(Ranks& ranks, const Task& task, double busy_limit)
        : ranks_(ranks),
          precision_(task.problem.precision),
          distribution_(find_workload(task.problem.workload).distribution.value()) {
        if (distribution_.calibrates() && Ranks::are_simulated())
            throw Unrunnable("a simulated machine needs no calibration: its constants are given");
        ranks.set_muted(false);
        grid_ = grid_of(task.problem, ranks.count(), task.setup.word(setting::grid));
        subject_ = prepare_while_idle({ranks, task.problem, task.setup.word(setting::planner), grid_}, busy_limit);
    }

    Timeable start(bool checks, Point& point) override {
        const double first_seconds = time(1);
        if (checks) {
            const double error = subject_.error();
            check_error(error, tolerance(precision_));
            point.readings.set(reading::error, error);
        }
        ranks_.set_muted(distribution_.is_muted);
        return on_all_ranks(ranks_, {.time = [this](std::int64_t repeats) { return time(repeats); },
                                     .first_run_seconds = first_seconds,
                                     .is_exact = Ranks::are_simulated()});
    }

    void describe(Point& point, const Sampling& sampling) override {
        if (!Ranks::are_simulated()) {
            point.readings.set(reading::plan_seconds, subject_.plan_seconds);
            std::array<long double, 1> nodes{1.0L / ranks_.neighbours()};
            Ranks::add_up(nodes);
            point.readings.set(reading::placed_nodes, std::round(static_cast<double>(nodes[0])));
        }
        if (!distribution_.times_swaps_only()) describe_time(point, std::span(timings_).last(sampling.samples.size()));
        if (distribution_.algorithm == RankAlgorithm::pencil) {
            point.readings.set(reading::grid_rows, grid_.rows);
            point.readings.set(reading::grid_columns, grid_.columns);
        }
        if (point.oversubscribed) point.add_note("more ranks than cores: left out of fits");
        if (ranks_.neighbours() < ranks_.count())
            point.add_note("the first node had " + std::to_string(ranks_.neighbours()) + " of the ranks");
    }

private:
    double time(std::int64_t repeats) {
        const RanksTiming& run = timings_.emplace_back(time_runs(ranks_, subject_, repeats));
        return run.seconds * (distribution_.times_swaps_only() ? run.swapping_fraction : 1);
    }

    void describe_time(Point& point, std::span<const RanksTiming> sampled) const {
        const auto median_of = [&](double RanksTiming::*part) {
            std::vector<double> values;
            for (const RanksTiming& timing : sampled) values.push_back(timing.*part);
            return median(values);
        };
        const double fraction = median_of(&RanksTiming::swapping_fraction);
        point.readings.set(reading::communication_seconds, fraction * point.time.median);
        point.readings.set(reading::kernel_seconds, (1 - fraction) * point.time.median);
        // An exchange has no work to balance.
        if (distribution_.algorithm == RankAlgorithm::exchange) return;
        point.readings.set(reading::load_balance, median_of(&RanksTiming::load_balance));
        point.readings.set(reading::communication_efficiency, median_of(&RanksTiming::communication_efficiency));
    }

    Ranks& ranks_;
    Precision precision_;
    Distribution distribution_;
    CheckedRun subject_;
    RankGrid grid_;
    std::vector<RanksTiming> timings_;
};

}  // namespace

Sampling sample_on_ranks(const Ranks& ranks, Timeable subject, const SamplingRule& rule) {
    return collect_samples(on_all_ranks(ranks, std::move(subject)), rule);
}

Visit measure_on_ranks(Ranks& ranks, const Task& task, const SamplingRule& rule, bool is_checked) {
    return outcome_of(task, Ranks::are_simulated() ? Origin::simulated : Origin::measured, [&] {
        RankRun run(ranks, task, rule.busy_limit);
        return sample_run(run, !is_checked, rule);
    });
}

}  // namespace isoscope
