// The runner with groups of cores, and with test devices of unequal speed.
#include <rapidcheck.h>

#include "core/device/cpu/cpu_device.hpp"
#include "core/device/cpu/path_kernel.hpp"
#include "core/device/topology.hpp"
#include "core/measure/sweep.hpp"
#include "core/workload/monte_carlo.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

/// It counts how often each unit is handed out, and may wait until the others have done all that they can.
class Counter : public Executor {
public:
    Counter(
        std::vector<std::atomic<int>>& visits, Traits traits, std::function<bool()> may_start = [] { return true; })
        : visits_(visits), traits_(std::move(traits)), may_start_(std::move(may_start)) {}

    Traits traits() const override { return traits_; }
    void work(WorkFeed& feed) override {
        while (!may_start_()) std::this_thread::yield();
        for (Range range = feed.take(); range.count > 0; range = feed.take()) {
            for (std::int64_t unit = 0; unit < range.count; ++unit) ++visits_.at(range.first + unit);
        }
    }

private:
    std::vector<std::atomic<int>>& visits_;
    Traits traits_;
    std::function<bool()> may_start_;
};

/// It takes its own units and steals none.
class Idler : public Executor {
public:
    explicit Idler(std::int64_t grain) : grain_(grain) {}

    Traits traits() const override { return {.grain = grain_, .piece = grain_}; }
    void work(WorkFeed& feed) override {
        while (feed.has_own_work()) feed.take();
    }

private:
    std::int64_t grain_;
};

/// The first device's units after tuning, where `seconds` gives a device's time for its units in place of a clock.
double tuned_units(std::int64_t units, std::int64_t second_grain, double warm_seconds,
                   const std::function<double(std::size_t member, double units)>& seconds) {
    std::vector<Runner::Member> members(2);
    members[0].executor = std::make_unique<Idler>(1);
    members[1].executor = std::make_unique<Idler>(second_grain);
    std::atomic<bool> halt = false;
    Runner runner(std::move(members), halt);
    const TrialRun run = [&](std::int64_t) {
        Runner::Timing timing{0, runner.time(1).members};
        for (std::size_t m = 0; m < 2; ++m) {
            timing.members[m].finished_seconds = seconds(m, timing.members[m].units);
            timing.seconds = std::max(timing.seconds, timing.members[m].finished_seconds);
        }
        return timing;
    };
    tune_for_stealing(runner, run, units, warm_seconds);
    return run(1).members[0].units;
}

Point measure_on(const std::vector<Behaviour>& devices, const char* split) {
    Host host;
    provide_test_devices(host, devices);
    return measure_point(host, task_of({{"device", "cuda:0+cuda:1"}, {"n", "16"}, {"batch", "640"}, {"split", split}}),
                         brief)
        .point;
}

/// Transposes a matrix and then sums the rows of the result. Each sum needs all of the first phase.
class TwoPhases : public Executor {
public:
    static constexpr std::int64_t rows = 96;
    static constexpr std::int64_t columns = 40;
    struct Data {
        std::vector<std::int64_t> transposed = std::vector<std::int64_t>(rows * columns);
        std::vector<std::int64_t> sums = std::vector<std::int64_t>(columns);
    };

    explicit TwoPhases(Data& data) : data_(data) {}
    Traits traits() const override {
        return {.lanes = 1, .piece = 3, .phases = {{"transpose", rows}, {"sum", columns}}};
    }

    void work(WorkFeed& feed) override {
        for (Range range = feed.take(); range.count > 0; range = feed.take()) {
            for (std::int64_t unit = range.first; unit < range.first + range.count; ++unit) {
                for (std::int64_t k = 0; k < (feed.phase() == 0 ? columns : rows); ++k) {
                    if (feed.phase() == 0) data_.transposed[k * rows + unit] = unit * k;
                    if (feed.phase() == 1) data_.sums[unit] += data_.transposed[unit * rows + k];
                }
            }
        }
    }

private:
    Data& data_;
};

}  // namespace

class TestHybrid : public QObject {
    Q_OBJECT

private slots:
    void devices_share_each_phase_of_a_run() {
        for (const double rate : {0.0, 1e9}) {
            TwoPhases::Data data;
            std::vector<Runner::Member> members(2);
            for (Runner::Member& member : members) member.executor = std::make_unique<TwoPhases>(data);
            std::atomic<bool> halt = false;
            Runner runner(std::move(members), halt);
            runner.assign({{250, rate}, {750, rate}});
            const Runner::Timing timing = runner.time(1);
            for (std::int64_t k = 0; k < TwoPhases::columns; ++k) QCOMPARE(data.sums[k], k * 96 * 95 / 2);
            QCOMPARE(timing.phase_seconds.size(), 2U);
            VERIFY_CLOSE(timing.members[0].units + timing.members[1].units, 1000, 1e-9);
            if (rate == 0) VERIFY_CLOSE(timing.members[0].units, 250, 1e-9);
        }
        Host host;
        const Point point = measure_point(host, task_of({{"workload", "nbody-barnes-hut"}, {"n", "300"}}), brief).point;
        QVERIFY(point.usable() && point.readings.find("tree_seconds") && point.readings.find("forces_seconds"));
    }

    void any_plan_hands_out_every_unit_once() {
        QVERIFY(rc::check([] {
            Runner::Plan plan(*rc::gen::inRange(1, 4));
            std::int64_t units = 0;
            for (Runner::Part& part : plan) {
                part = {*rc::gen::inRange(0, 300), 1.0 * *rc::gen::inRange(0, 4), *rc::gen::element(1, 2, 8)};
                units += part.units;
            }
            std::vector<std::atomic<int>> visits(units);
            std::vector<Runner::Member> members(plan.size());
            for (Runner::Member& member : members) {
                const int grain = *rc::gen::inRange(1, 9);
                member.executor =
                    std::make_unique<Counter>(visits, Executor::Traits{*rc::gen::inRange(1, 3), grain, 4L * grain});
            }
            std::atomic<bool> halt = false;
            Runner runner(std::move(members), halt);
            runner.assign(plan);
            runner.time(1);
            RC_ASSERT(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
        }));
    }

    void a_stalled_device_loses_all_but_what_it_would_finish_first() {
        std::vector<std::atomic<int>> visits(200);
        std::vector<Runner::Member> members(2);
        members[0].executor = std::make_unique<Counter>(visits, Executor::Traits{.piece = 1});
        members[1].executor =
            std::make_unique<Counter>(visits, Executor::Traits{.piece = 1}, [&] { return visits[188] > 0; });
        std::atomic<bool> halt = false;
        Runner runner(std::move(members), halt);
        // The second is ten times as fast, so it would finish its last 11 units before the first finished one.
        runner.assign({{100, 1}, {100, 9.9}});
        QCOMPARE(runner.time(1).members[0].units, 189.0);
    }

    void shares_suit_a_device_after_its_first_burst() {
        std::optional<Stopwatch> busy;
        const double units = tuned_units(1000, 1, 0.2, [&](std::size_t member, double own) {
            if (!busy) busy.emplace();
            return own * (member == 1 || busy->seconds() < 0.05 ? 1e-3 : 3e-3);
        });
        QCOMPARE(units, 250.0);
    }

    void a_coarse_device_gets_whole_grains() {
        // Balance would give the second 750, which takes as long as 768.
        QCOMPARE(tuned_units(1000, 128, 0,
                             [](std::size_t member, double own) {
                                 return member == 0 ? 3e-3 * own : 0.128 * std::ceil(own / 128);
                             }),
                 232.0);
    }

    void a_small_share_has_slack_in_whole_grains() {
        // Balance would give the first 400 of 10,000.
        const auto seconds = [](std::size_t member, double own) { return own * (member == 0 ? 24e-3 : 1e-3); };
        QCOMPARE(tuned_units(10000, 1, 0, seconds), 360.0);
        QCOMPARE(tuned_units(10000, 32, 0, seconds), 368.0);
        QCOMPARE(tuned_units(10000, 64, 0, seconds), 400.0);
    }

    void a_small_gain_pays_only_with_slack() {
        const auto pays_if = [](double finished_seconds, double seconds_without) {
            return pays({1, {{30, finished_seconds}, {970, 1}}}, 0, seconds_without);
        };
        QVERIFY(pays_if(0.9, 1.03));
        QVERIFY(!pays_if(0.9, 1.01));
        QVERIFY(!pays_if(1, 1.03));
        QVERIFY(pays_if(1, 1.05));
    }

    void groups_of_cores_share_every_workload() {
        if (core_count() < 2) QSKIP("it needs two cores");
        Host host;
        for (const SweepRequest& request : {SweepRequest{{"workload", "fft,dft"}, {"n", "250"}, {"batch", "33"}},
                                            {{"workload", "monte-carlo"}, {"n", "20001"}}}) {
            SweepRequest hybrid = request;
            hybrid["device"] = "cpu@0+cpu@1";
            hybrid["split"] = "stealing,calibration,25:75,0:1";
            hybrid["planner"] = "estimate";
            for (const Task& task : plan_sweep(hybrid, core_count())) {
                const Point point = measure_point(host, task, brief).point;
                QVERIFY2(point.usable(), point.reason.c_str());
                VERIFY_CLOSE(point.shares.at(0).fraction + point.shares.at(1).fraction, 1, 1e-9);
                if (task.setup.word(setting::split) == "0.25:0.75") VERIFY_CLOSE(point.shares[0].fraction, 0.25, 0.05);
            }
        }
    }

    void the_faster_device_gets_more() {
        const Point point = measure_on({{.unit_seconds = 1e-4}, {.unit_seconds = 4e-4}}, "calibration");
        QVERIFY(point.shares.at(0).fraction > point.shares.at(1).fraction && point.shares[1].fraction > 0);
    }

    void a_device_that_does_not_pay_is_left_out() {
        // Alone, the first one's time is its start-up; the second is too quick to be robbed of its first piece.
        const Point point = measure_on({{.start_seconds = 0.05}, {.unit_seconds = 1e-5}}, "stealing");
        QCOMPARE(point.shares.at(0).fraction, 0.0);
        QVERIFY2(point.note.find("cuda:0 was left out") != std::string::npos, point.note.c_str());
    }

    void a_device_that_fails_in_mid_run_fails_the_point() {
        for (const int failing_run : {1, 3}) {
            const Point point = measure_on({{.unit_seconds = 1e-5}, {.failing_run = failing_run}}, "50:50");
            QCOMPARE(point.status, Status::failed);
            QCOMPARE(point.reason, "the test device fell off the bus");
        }
    }

    void streamed_results_are_right() {
        Host host;
        for (const auto& [n, batch] : {std::pair{"6", "100003"}, {"1002", "777"}, {"4096", "131"}}) {
            const Task task = task_of({{"n", n}, {"batch", batch}, {"planner", "estimate"}});
            Trial trial(host, task);
            if (trial.runner().executor(0).traits().variants < 2) QSKIP("this processor cannot stream");
            trial.runner().assign({{.units = task.problem.batch, .variant = 1}});
            QVERIFY(trial.verify([&] { trial.time(1); }) < 1e-6);
        }
    }

    void the_generator_and_the_prices_are_the_published_ones() {
        // Random123's known answer for a counter and a key of zeros.
        QCOMPARE(option::draw(0, 0).v[0], 0x6627e8d5U);
        VERIFY_CLOSE(black_scholes_price(), 10.450584, 1e-7);
        std::vector<option::BlockSums<float>> sums(1000);
        for (std::size_t block = 0; block < sums.size(); ++block)
            simulate_block(block, option::block_paths, sums[block]);
        const Problem problem{"monte-carlo", 256'000};
        const auto [european, asian] = option_prices(problem, std::as_bytes(std::span(sums)));
        QVERIFY(std::abs(european.value - 10.450584) < 4 * european.standard_error);
        // Averaged continuously this option is worth 5.763; the ends of 64 steps add about 0.08.
        QVERIFY(std::abs(asian.value - 5.84) < 4 * asian.standard_error);
        for (auto& sum : sums) sum.european *= 1.02F;
        QVERIFY_THROWS_EXCEPTION(
            RunError, find_workload("monte-carlo").judge(problem, {{}, std::as_writable_bytes(std::span(sums))}));
    }

    void a_prediction_is_stored_before_its_run() {
        if (core_count() < 2) QSKIP("it needs two cores");
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        SweepRequest request{{"workload", "monte-carlo"}, {"device", "cpu@0,cpu@1"}, {"n", "2^10:2^14:x2"}};
        run_sweep(study, host, plan_sweep(request, core_count()), {brief});
        request = {{"workload", "monte-carlo"}, {"device", "cpu@0+cpu@1"}, {"n", "9000"}, {"split", "model"}};
        std::vector<Prediction> before;
        SweepObserver observer;
        observer.starting = [&](const Task&, const SweepProgress& progress) {
            if (progress.done == 0) before = study.snapshot().predictions;
        };
        const auto result =
            run_sweep(study, host, plan_sweep(request, core_count()), {.measure = brief, .verify = true}, observer);
        const auto after = study.snapshot().predictions;
        QVERIFY(before.size() == 2 && !before[0].measured_seconds);
        QCOMPARE(after.at(0).seconds, before[0].seconds);
        QCOMPARE(after[0].measured_seconds, result.points.at(0).time.median);

        study.copy_to(folder / "copy");
        study.merge(Study::open(folder / "copy"));
        QCOMPARE(study.snapshot().predictions, after);
    }
};

QTEST_APPLESS_MAIN(TestHybrid)
#include "test_hybrid.moc"
