#include <set>

#include "core/device/cpu/fftw_plan.hpp"
#include "core/device/topology.hpp"
#include "core/measure/plan_store.hpp"
#include "core/measure/sweep.hpp"
#include "core/measure/sweep_estimate.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestMeasure : public QObject {
    Q_OBJECT

private slots:
    void sampling_stops_for_a_stated_reason() {
        const SamplingRule rule{.budget_seconds = 1};
        QCOMPARE(stop_reason(std::vector<Sample>(5, {0.03}), rule), std::nullopt);
        QCOMPARE(stop_reason(std::vector<Sample>(6, {0.01}), rule), std::nullopt);
        QCOMPARE(stop_reason(std::vector<Sample>(6, {0.03}), rule), "confidence");
        QCOMPARE(stop_reason({{5}, {6}}, rule), std::nullopt);
        QCOMPARE(stop_reason({{5}, {6}, {7}}, rule), "budget");
    }

    void short_work_is_repeated() {
        const Sampling sampling =
            collect_samples({[](std::int64_t) { return 0x1p-20; }}, {.sample_seconds = 0x1p-10, .busy_limit = 1});
        QCOMPARE(sampling.samples.front().repeats, 1024);
    }

    void a_sample_that_the_window_disturbed_is_taken_again() {
        Activity activity;
        int calls = 0;
        const auto time = [&](std::int64_t) {
            if (++calls != 2) return 1e-3;
            const Activity::Scope busy(activity);
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            return 2e-3;
        };
        const Sampling sampling =
            collect_samples({.time = time, .first_run_seconds = 9}, {.busy_limit = 1}, {}, &activity);
        QCOMPARE(std::ranges::max(sampling.samples, {}, &Sample::value).value, 1e-3);
        QCOMPARE(calls, std::ssize(sampling.samples) + 1);
    }

    void every_kind_of_point_is_right() {
        Host host;
        for (const SweepRequest& request : {SweepRequest{{"n", "1,7,64,1009"},
                                                         {"batch", "1,3,40"},
                                                         {"threads", "1,2"},
                                                         {"precision", "f32,f64"},
                                                         {"planner", "estimate"},
                                                         {"placement", "out-of-place,in-place"}},
                                            SweepRequest{{"workload", "dft"},
                                                         {"n", "1,33,500"},
                                                         {"batch", "1,3"},
                                                         {"threads", "1,2"},
                                                         {"precision", "f32,f64"}}}) {
            for (const Task& task : plan_sweep(request, core_count())) {
                const auto [point, samples, for_later] = measure_point(host, task, brief);
                QVERIFY2(point.status == Status::ok, point.reason.c_str());
                QVERIFY(point.readings[reading::error].value() < tolerance(task.problem.precision));
                QCOMPARE(point.time.count, std::ssize(samples));
            }
        }
    }

    void the_time_left_allows_for_a_busy_machine() {
        // Visits take twice their estimate, and some are void. The truth is the time that the schedule goes on for.
        std::mt19937 random(1);
        for (const double busy_chance : {0.0, 0.3, 0.6, 1.0}) {
            constexpr std::size_t points = 200;
            VisitSchedule schedule(std::vector(points, 5));
            SweepClock clock({std::vector(points, 1.0)}, schedule);
            double foreseen = 0;
            double seconds = 0;
            for (std::size_t made = 1; const auto point = schedule.next(); ++made) {
                const bool is_busy = std::bernoulli_distribution(busy_chance)(random);
                Point visit{.status = is_busy ? Status::failed : Status::ok,
                            .stopped_by = is_busy ? stopped_by_busy_machine : ""};
                schedule.report(visit);
                clock.visited(*point, 2, is_busy);
                if (made == points) foreseen = clock.seconds_left();
                if (made > points) seconds += 2;
            }
            VERIFY_CLOSE(foreseen, seconds, 0.2);
        }
    }

    void a_wrong_answer_has_no_time() {
        Host host;
        provide_test_devices(host, {{.skips_work = true}});
        const auto [point, samples, for_later] =
            measure_point(host, task_of({{"device", "cuda:0"}, {"n", "64"}}), brief);
        QCOMPARE(point.status, Status::failed);
        QVERIFY(samples.empty() && point.reason.find("unwritten") != std::string::npos);
    }

    void what_cannot_run_is_skipped_with_the_reason() {
        Host host("/no/modules/here");
        QVERIFY(!host.list().at(1).reason.empty());
        for (const auto& [request, words] :
             {std::pair{SweepRequest{{"n", "2^40"}}, "memory"}, {{{"device", "cuda:0"}, {"n", "8"}}, "cuda"}}) {
            const Point point = measure_point(host, task_of(request), brief).point;
            QCOMPARE(point.status, Status::skipped);
            QVERIFY2(point.reason.find(words) != std::string::npos, point.reason.c_str());
        }
    }

    void visits_take_turns_and_each_is_stored_as_it_ends() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        std::vector<std::pair<std::int64_t, std::int64_t>> visits;
        SweepObserver observer;
        observer.finished = [&](const Point& point) {
            visits.emplace_back(
                point.problem.n,
                Study::open(folder / "s").find(point.system, point.problem, point.setup).value().time.visits);
        };
        const auto tasks = plan_sweep({{"workload", "dft"}, {"n", "16,2^45,17"}}, core_count());
        const SweepResult result = run_sweep(study, host, tasks, {.measure = brief, .visits = 3}, observer);
        // The point that was skipped is not tried again.
        QCOMPARE(visits, (decltype(visits){{16, 1}, {1LL << 45, 0}, {17, 1}, {16, 2}, {17, 2}, {16, 3}, {17, 3}}));
        const Point& last = result.points.at(2);
        QVERIFY(last.is_finished() && last.time.low <= last.time.median && last.readings[reading::error].value() > 0);
        QCOMPARE(last.readings[reading::kernel_seconds], last.time.median);
    }

    void a_sweep_rests_between_short_passes_and_can_be_stopped_there() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        const auto tasks = plan_sweep({{"workload", "dft"}, {"n", "2^45,16,17"}}, core_count());
        const SweepOptions options{.measure = brief, .visits = 3, .pass_seconds = 3600};
        QCOMPARE(estimate_sweep(tasks, options, {}, "").seconds, 7200);
        std::stop_source stop;
        SweepObserver observer;
        observer.waiting = [&](const std::string& why) { why.starts_with("resting") && stop.request_stop(); };
        QVERIFY(run_sweep(study, host, tasks, options, observer, stop.get_token()).cancelled);
        const Snapshot kept = study.snapshot();
        QCOMPARE(std::pair(kept.points.at(1).time.visits, kept.points.at(2).time.visits), std::pair(1L, 1L));
    }

    void a_cancelled_sweep_keeps_its_visits_and_makes_only_the_rest() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        const auto tasks = plan_sweep({{"workload", "dft"}, {"n", "16,17"}}, core_count());
        const auto visits = [&] {
            return std::pair(study.snapshot().points.at(0).time.visits, study.snapshot().points.at(1).time.visits);
        };
        SweepOptions options{.measure = brief, .visits = 5};
        std::stop_source stop;
        int count = 0;
        SweepObserver observer;
        observer.finished = [&](const Point&) { ++count == 3 && stop.request_stop(); };
        QVERIFY(run_sweep(study, host, tasks, options, observer, stop.get_token()).cancelled);
        QCOMPARE(visits(), std::pair(2L, 1L));
        QCOMPARE(run_sweep(study, host, tasks, options).reused, 0U);
        QCOMPARE(visits(), std::pair(5L, 5L));
        const Snapshot kept = study.snapshot();
        QCOMPARE(estimate_sweep(tasks, {brief}, kept, kept.systems.at(0).name).already_measured, 2U);
        QCOMPARE(run_sweep(study, host, tasks, options).reused, 2U);
        options.again = true;
        run_sweep(study, host, tasks, options);
        QCOMPARE(visits(), std::pair(10L, 10L));
    }

    void a_busy_visit_is_taken_again_until_patience_ends() {
        VisitSchedule schedule({2, 2});
        std::string order;
        // The first point meets other programs once, and the second always.
        while (const auto point = schedule.next()) {
            const bool is_busy = point == 1 || order.empty();
            Point visit{.status = is_busy ? Status::failed : Status::ok,
                        .stopped_by = is_busy ? stopped_by_busy_machine : "budget"};
            order += schedule.report(visit) ? "AB"[*point] : "ab"[*point];
        }
        QCOMPARE(order, "abAbAbbB");
    }

    void only_visits_that_disagree_get_more_within_the_budget() {
        // A steady point, an unsteady one, and an unsteady one whose visits take a fifth of the budget each.
        VisitSchedule schedule({5, 5, 5}, 10, 1);
        while (const auto point = schedule.next()) {
            const bool is_slow = point > 0 && schedule.visits_made(*point) % 2 == 0;
            Point visit{.time = {1, is_slow ? 2.0 : 1.0}};
            schedule.report(visit, point == 2 ? 0.21 : 0.01);
        }
        QCOMPARE(std::tuple(schedule.visits_made(0), schedule.visits_made(1), schedule.visits_made(2)),
                 std::tuple(5U, 15U, 6U));
    }

    void the_estimate_counts_planning() {
        const auto seconds = [](const char* planner) {
            return estimate_sweep(plan_sweep({{"n", "2^20"}, {"library", "fftw"}, {"planner", planner}}, 1), {}, {}, "")
                .seconds;
        };
        // FFTW takes about 5 s to plan this size.
        VERIFY_CLOSE(seconds("measure") - seconds("estimate"), 5, 0.5);
    }

    void the_limit_is_on_one_run_and_not_on_all_the_tuning() {
        Host host;
        // A run takes 30 ms, and tuning two devices takes dozens.
        provide_test_devices(host, {{.start_seconds = 0.03}, {.start_seconds = 0.03}});
        const auto status_within = [&](double limit_seconds) {
            MeasureOptions options = brief;
            options.run_limit_seconds = limit_seconds;
            return measure_point(host, task_of({{"device", "cuda:0+cuda:1"}, {"n", "16"}, {"batch", "640"}}), options)
                .point.status;
        };
        QCOMPARE(status_within(0.5), Status::ok);
        QCOMPARE(status_within(0.005), Status::skipped);
    }

    void unequal_gpus_each_give_all_that_they_have() {
        Host host;
        provide_test_devices(host, {{.sms = 132}, {.sms = 16}});
        const Setup setup = as_granted(host, task_of({{"device", "cuda:0+cuda:1"}, {"n", "8"}})).setup;
        QCOMPARE(label(setup), std::string("cuda:0 (up to 132 SMs) + cuda:1 (up to 132 SMs)"));
        QCOMPARE(host.system(setup.device.members()).whole_count({"cuda", 1}), 16);
    }

    void shares_follow_the_order_in_which_devices_are_named() {
        const auto tasks =
            plan_sweep({{"device", "cuda:0 + CPU,cpu+cuda:0,cuda:0+cpu"}, {"n", "8"}, {"split", "90:10"}}, 2);
        QCOMPARE(tasks.size(), 2U);
        QVERIFY(tasks[0].setup.device == "cpu+cuda:0" && tasks[0].setup.word(setting::split) == "0.1:0.9");
        QVERIFY(tasks[1].setup.device == "cpu+cuda:0" && tasks[1].setup.word(setting::split) == "0.9:0.1");
    }

    void a_sweep_can_follow_the_model_or_be_a_sample() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        const SweepRequest request{{"workload", "dft"}, {"n", "2^2:2^10:x2"}, {"threads", "1"}};
        const auto points = run_sweep(study, host, plan_sweep(request, 1), {.measure = brief, .follow = 6}).points;
        QCOMPARE(study.snapshot().points.size(), 6U);
        // With no model yet, the ends come first and then the middle.
        QCOMPARE(std::tuple(points[0].problem.n, points[1].problem.n, points[2].problem.n), std::tuple(4, 1024, 64));
        std::set<std::int64_t> sizes;
        for (const Task& task : MeasureQuery{{{"n", "2^1:2^8:x2"}, {"batch", "2^1:2^8:x2"}}, "24"}.tasks(host))
            sizes.insert(task.problem.n);
        QCOMPARE(sizes.size(), 8U);
    }

    void quick_plans_are_made_anew_for_each_visit() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        study.add_system({"lab", 1});
        Device& cpu = host.device({"cpu"});
        PlanStore plans(study, "lab", cpu, 1);
        const Facts made{{"quick", StoredPlan{0.5}.to_text()}, {"slow", StoredPlan{2}.to_text()}};
        plans.begin_visit(1);
        cpu.use_plans(made);
        plans.end_visit();
        plans.begin_visit(2);
        QCOMPARE(cpu.plans(), (Facts{*made.rbegin()}));
        plans.begin_visit(1);
        QCOMPARE(cpu.plans(), made);
    }

    void a_later_sweep_runs_the_same_plan() {
        const Folder folder;
        Host host;
        const auto plan_seconds = [&](const char* name, const char* batch) {
            Study study = Study::open_or_create(folder / name);
            return run_sweep(study, host,
                             plan_sweep({{"n", "256"}, {"batch", batch}, {"threads", "1"}, {"library", "fftw"}}, 1),
                             {brief})
                .points.at(0)
                .readings[reading::plan_seconds];
        };
        const auto first = plan_seconds("a", "64");
        QVERIFY(plan_seconds("b", "64") != first);
        QCOMPARE(plan_seconds("a", "128"), first);
    }

    void bad_requests_are_refused() {
        VERIFY_REFUSED(task_of({{"device", "cpu+cpu@0"}, {"n", "8"}}), "cpu");
        VERIFY_REFUSED(task_of({{"workload", "wavelet"}, {"n", "8"}}), "wavelet");
        VERIFY_REFUSED(task_of({{"n", "1:1000"}, {"batch", "1:1000"}}), "100000");
    }
};

QTEST_APPLESS_MAIN(TestMeasure)
#include "test_measure.moc"
