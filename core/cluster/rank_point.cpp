#include "core/cluster/rank_point.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/cluster/checked_run.hpp"

namespace isoscope {
namespace {

struct SlowestRank {
    double seconds = 0;
    double swapping_fraction = 0;
};

SlowestRank time_runs(Ranks& ranks, const CheckedRun& subject, std::int64_t repeats) {
    if (!Ranks::are_simulated()) Ranks::barrier();
    ranks.take_swap_seconds();
    const double start = Ranks::clock_seconds();
    for (std::int64_t run = 0; run < repeats; ++run) subject.run();
    const double own = Ranks::clock_seconds() - start;
    // The messages of ranks that are done must not slow down those that are not.
    ranks.outwait_all();
    const double slowest = Ranks::greatest(own);
    return {slowest / static_cast<double>(repeats),
            Ranks::greatest(own == slowest ? ranks.take_swap_seconds() / own : 0)};
}

/// Plans that were searched for on a busy machine are forgotten.
CheckedRun prepare_while_idle(Ranks& ranks, const Task& task, double busy_limit) {
    if (Ranks::are_simulated() || ranks.oversubscribed())
        return prepare_on_ranks({ranks, task.problem, task.setup.word(setting::planner)});
    const Facts known = FftwPlan::wisdom();
    const CoreWatch watch(ranks.cores());
    CheckedRun subject = prepare_on_ranks({ranks, task.problem, task.setup.word(setting::planner)});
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
        subject_ = prepare_while_idle(ranks, task, busy_limit);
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
        if (!Ranks::are_simulated()) point.readings.set(reading::plan_seconds, subject_.plan_seconds);
        // FFTW does not show where its time goes.
        if (distribution_.algorithm != RankAlgorithm::fftw) {
            const double fraction = median({fractions_.end() - std::ssize(sampling.samples), fractions_.end()});
            point.readings.set(reading::communication_seconds, fraction * point.time.median);
            point.readings.set(reading::kernel_seconds, (1 - fraction) * point.time.median);
        }
        if (point.oversubscribed) point.add_note("more ranks than cores: left out of fits");
        if (ranks_.neighbours() < ranks_.count())
            point.add_note("the first node had " + std::to_string(ranks_.neighbours()) + " of the ranks");
    }

private:
    double time(std::int64_t repeats) {
        const SlowestRank run = time_runs(ranks_, subject_, repeats);
        fractions_.push_back(run.swapping_fraction);
        return run.seconds;
    }

    Ranks& ranks_;
    Precision precision_;
    Distribution distribution_;
    CheckedRun subject_;
    /// The part of each run that went into communication.
    std::vector<double> fractions_;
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
