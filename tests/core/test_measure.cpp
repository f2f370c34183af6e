#include <set>

#include "core/device/topology.hpp"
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
        QCOMPARE(stop_reason(std::vector<Sample>(9, {0.02}), rule), std::nullopt);
        QCOMPARE(stop_reason(std::vector<Sample>(10, {0.02}), rule), "confidence");
        QCOMPARE(stop_reason({{5}, {6}}, rule), std::nullopt);
        QCOMPARE(stop_reason({{5}, {6}, {7}}, rule), "budget");
    }

    void short_work_is_repeated() {
        const Sampling sampling = collect_samples({[](std::int64_t) { return 0x1p-20; }}, {.sample_seconds = 0x1p-10});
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
        const Sampling sampling = collect_samples({.time = time, .first_run_seconds = 9}, {}, {}, &activity);
        QCOMPARE(std::ranges::max(sampling.samples, {}, &Sample::seconds).seconds, 1e-3);
        QCOMPARE(calls, std::ssize(sampling.samples) + 1);
    }

    void every_kind_of_point_is_right() {
        Host host;
        for (const SweepRequest& request :
             {SweepRequest{.n = "1,7,64,1009",
             .batch = "1,3,40",
             .threads = "1,2",
             .precisions = "f32,f64",
             .planner = "estimate",
             .placement = "out-of-place,in-place"},
              SweepRequest{
                  .workloads = "dft", .n = "1,33,500", .batch = "1,3", .threads = "1,2", .precisions = "f32,f64"}}) {
            for (const Task& task : plan_sweep(request, core_count())) {
                const auto [point, samples] = measure_point(host, task, brief);
                QVERIFY2(point.status == Status::ok, point.reason.c_str());
                QVERIFY(point.error.value() < tolerance(task.problem.precision));
                QCOMPARE(point.time.count, std::ssize(samples));
            }
        }
    }

    void a_wrong_answer_has_no_time() {
        Host host;
        provide_test_devices(host, {{.skips_work = true}});
        const auto [point, samples] = measure_point(host, task_of({.devices = "cuda:0", .n = "64"}), brief);
        QCOMPARE(point.status, Status::failed);
        QVERIFY(samples.empty() && point.reason.find("unwritten") != std::string::npos);
    }

    void what_cannot_run_is_skipped_with_the_reason() {
        Host host("/no/modules/here");
        QVERIFY(!host.list().at(1).reason.empty());
        for (const auto& [request, words] :
             {std::pair{SweepRequest{.n = "2^40"}, "memory"}, {{.devices = "cuda:0", .n = "8"}, "cuda"}}) {
            const Point point = measure_point(host, task_of(request), brief).point;
            QCOMPARE(point.status, Status::skipped);
            QVERIFY2(point.reason.find(words) != std::string::npos, point.reason.c_str());
        }
    }

    void a_cancelled_sweep_keeps_its_points_and_resumes() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        const auto tasks = plan_sweep({.workloads = "dft", .n = "16:19"}, core_count());
        std::stop_source stop;
        SweepObserver observer;
        observer.finished = [&](const Point& point) { point.problem.n == 17 && stop.request_stop(); };
        QVERIFY(run_sweep(study, host, tasks, {brief}, observer, stop.get_token()).cancelled);
        const Snapshot kept = study.snapshot();
        QCOMPARE(kept.points.size(), 2U);
        QCOMPARE(estimate_sweep(tasks, {brief}, kept, kept.systems.at(0).name).already_measured, 2U);

        QCOMPARE(run_sweep(study, host, tasks, {brief}).reused, 2U);
        QCOMPARE(study.snapshot().points.at(0).time.count, kept.points[0].time.count);
        run_sweep(study, host, tasks, {.measure = brief, .again = true});
        QCOMPARE(study.snapshot().points.size(), 4U);
        QVERIFY(study.snapshot().points[0].time.count > kept.points[0].time.count);
    }

    void rounds_take_turns_and_pool_their_samples() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        std::vector<std::pair<std::int64_t, std::int64_t>> visits;
        SweepObserver observer;
        observer.finished = [&](const Point& point) { visits.emplace_back(point.problem.n, point.time.count); };
        const auto tasks = plan_sweep({.workloads = "dft", .n = "16,2^45,17"}, core_count());
        const SweepResult result = run_sweep(study, host, tasks, {.measure = brief, .rounds = 2}, observer);
        QCOMPARE(result.points.size(), 3U);
        // The point that was skipped is not tried again.
        QCOMPARE(visits.size(), 5U);
        QVERIFY(visits[3].first == 16 && visits[3].second >= visits[0].second + 3);
        QCOMPARE(result.points[2].time.count, visits[4].second);
    }

    void a_point_whose_rounds_were_cut_short_is_not_finished() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        const auto tasks = plan_sweep({.workloads = "dft", .n = "16,17"}, core_count());
        const SweepOptions options{.measure = brief, .rounds = 2};
        std::stop_source stop;
        int visits = 0;
        SweepObserver observer;
        observer.finished = [&](const Point&) { ++visits == 3 && stop.request_stop(); };
        QVERIFY(run_sweep(study, host, tasks, options, observer, stop.get_token()).cancelled);
        QCOMPARE(run_sweep(study, host, tasks, options).reused, 1U);
        QCOMPARE(run_sweep(study, host, tasks, options).reused, 2U);
    }

    void the_limit_is_on_one_run_and_not_on_all_the_tuning() {
        Host host;
        // A run takes 30 ms, and tuning two devices takes dozens.
        provide_test_devices(host, {{.start_seconds = 0.03}, {.start_seconds = 0.03}});
        const auto status_within = [&](double limit_seconds) {
            MeasureOptions options = brief;
            options.run_limit_seconds = limit_seconds;
            return measure_point(host, task_of({.devices = "cuda:0+cuda:1", .n = "16", .batch = "640"}), options)
                .point.status;
        };
        QCOMPARE(status_within(0.5), Status::ok);
        QCOMPARE(status_within(0.005), Status::skipped);
    }

    void unequal_gpus_each_give_all_that_they_have() {
        Host host;
        provide_test_devices(host, {{.sms = 132}, {.sms = 16}});
        const Setup setup = as_granted(host, task_of({.devices = "cuda:0+cuda:1", .n = "8"})).setup;
        QCOMPARE(label(setup), std::string("cuda:0 (up to 132 SMs) + cuda:1 (up to 132 SMs)"));
        QCOMPARE(host.system(parse_device(setup.device)).whole_count("cuda:1"), 16);
    }

    void shares_follow_the_order_in_which_devices_are_named() {
        const auto tasks = plan_sweep({.devices = "cuda:0 + CPU,cpu+cuda:0,cuda:0+cpu", .n = "8", .split = "90:10"}, 2);
        QCOMPARE(tasks.size(), 2U);
        QVERIFY(tasks[0].setup.device == "cpu+cuda:0" && tasks[0].setup.split == "0.1:0.9");
        QVERIFY(tasks[1].setup.device == "cpu+cuda:0" && tasks[1].setup.split == "0.9:0.1");
    }

    void a_sweep_can_follow_the_model_or_be_a_sample() {
        const Folder folder;
        Host host;
        Study study = Study::open_or_create(folder / "s");
        const SweepRequest request{.workloads = "dft", .n = "2^2:2^10:x2", .threads = "1"};
        const auto points = run_sweep(study, host, plan_sweep(request, 1), {.measure = brief, .follow = 6}).points;
        QCOMPARE(study.snapshot().points.size(), 6U);
        // With no model yet, the ends come first and then the middle.
        QCOMPARE(std::tuple(points[0].problem.n, points[1].problem.n, points[2].problem.n), std::tuple(4, 1024, 64));
        std::set<std::int64_t> sizes;
        for (const Task& task : plan_sweep({.n = "2^1:2^8:x2", .batch = "2^1:2^8:x2", .sample = "24"}, 1))
            sizes.insert(task.problem.n);
        QCOMPARE(sizes.size(), 8U);
    }

    void a_later_sweep_runs_the_same_plan() {
        const Folder folder;
        Host host;
        const auto plan_seconds = [&](const char* name, const char* batch) {
            Study study = Study::open_or_create(folder / name);
            return run_sweep(study, host, plan_sweep({.n = "256", .batch = batch, .threads = "1"}, 1), {brief})
                .points.at(0)
                .plan_seconds;
        };
        const auto first = plan_seconds("a", "64");
        QVERIFY(plan_seconds("b", "64") != first);
        QCOMPARE(plan_seconds("a", "128"), first);
    }

    void bad_requests_are_refused() {
        VERIFY_REFUSED(task_of({.devices = "cpu+cpu@0", .n = "8"}), "cpu");
        VERIFY_REFUSED(task_of({.workloads = "wavelet", .n = "8"}), "wavelet");
        VERIFY_REFUSED(task_of({.n = "1:1000", .batch = "1:1000"}), "100000");
    }
};

QTEST_APPLESS_MAIN(TestMeasure)
#include "test_measure.moc"
