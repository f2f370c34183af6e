// The made-up lab has a closed form: with start-ups a and speeds s, T = (X + Σ a·s)/Σ s, so E = X/(X + Σ a·s).
#include "core/analysis/design/design.hpp"
#include "core/measure/verification.hpp"
#include "core/study/selection.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

Setup hybrid_setup(int threads, const char* split) {
    return {"cpu+cuda:0",
            {{"threads", threads}, {"sms", 132}, {"memory", "pinned"}, {"planner", "measure"}, {"split", split}}};
}

/// The lab, with a calibration run that shows no contention.
Snapshot calibrated_lab() {
    Snapshot snapshot = lab_snapshot();
    snapshot.points.push_back(simulated_point(1'000'000, hybrid_setup(4, "calibration"), (1e6 + 16200) / 2000));
    return snapshot;
}

double predicted(const Snapshot& snapshot, std::int64_t batch, const Setup& setup) {
    const Task task{{"fft", 1024, batch}, setup};
    return predict_unseen(snapshot, "lab", {&task, 1}).at(0).seconds;
}

std::vector<Candidate> design_in(const Snapshot& snapshot, const DesignRequest& request) {
    const SoloModels models(snapshot, find_series(snapshot).at(0));
    return design(std::array{&models}, request);
}

const Candidate& named(const std::vector<Candidate>& candidates, const char* id) {
    return candidates.at(std::ranges::find(candidates, id, &Candidate::id) - candidates.begin());
}

/// The lab with a cuda:1 that takes `slowdown` times as long as its cuda:0.
Snapshot with_second_gpu(int sms, double slowdown, const char* name) {
    Snapshot snapshot = lab_snapshot();
    for (std::int64_t batch = 16; batch <= 1 << 24; batch *= 2)
        snapshot.points.push_back(simulated_point(batch, {"cuda:1", {{"sms", sms}, {"memory", "pinned"}}},
                                                  slowdown * lab_seconds(batch, gpu_setup())));
    snapshot.systems[0].facts.insert(
        {{"cuda:0", "Large"}, {"cuda:1", name}, {"cuda:1 multiprocessors", std::to_string(sms)}});
    return snapshot;
}

}  // namespace

class TestDesign : public QObject {
    Q_OBJECT

private slots:
    void threads_that_never_ran_come_from_their_neighbours() {
        VERIFY_CLOSE(predicted(lab_snapshot(), 3000, cpu_setup(3)), 10.5, 1e-3);
        VERIFY_REFUSED(predicted(lab_snapshot(), 3000, {"cuda:0", {{"sms", 64}, {"memory", "pinned"}}}),
                       "two other counts");
    }

    void calibration_adds_contention_but_never_to_its_own_point() {
        Snapshot snapshot = lab_snapshot();
        const auto ideal = [](double batch) { return (batch + 16200) / 2000; };
        snapshot.points.push_back(simulated_point(1'000'000, hybrid_setup(4, "calibration"), 1.2 * ideal(1e6)));
        snapshot.points.push_back(simulated_point(2'000'000, hybrid_setup(4, "stealing"), 1e6));
        VERIFY_CLOSE(predicted(snapshot, 2'000'000, hybrid_setup(4, "stealing")), 1.2 * ideal(2e6), 0.01);
        VERIFY_CLOSE(predicted(snapshot, 1'000'000, hybrid_setup(4, "stealing")), ideal(1e6), 1e-3);
    }

    void a_disturbed_calibration_run_is_passed_over() {
        Snapshot snapshot = lab_snapshot();
        const auto ideal = [](double batch) { return (batch + 16200) / 2000; };
        for (const auto& [batch, slowdown] : {std::pair{30'000, 1.0}, {500'000, 1.9}, {2'000'000, 1.2}})
            snapshot.points.push_back(simulated_point(batch, hybrid_setup(4, "calibration"), slowdown * ideal(batch)));
        VERIFY_CLOSE(predicted(snapshot, 1'000'000, hybrid_setup(4, "stealing")), 1.2 * ideal(1e6), 0.01);
    }

    void an_unsteady_machine_is_noticed() {
        Snapshot snapshot{{{"lab", 64}}};
        // A start-up cost, and a cache that holds 4096 transforms.
        for (std::int64_t batch = 16; batch <= 1 << 16; batch *= 2) {
            const double seconds = 1e-4 + static_cast<double>(batch) * (batch > 4096 ? 3e-6 : 1e-6);
            snapshot.points.emplace_back(simulated_point(batch, cpu_setup(2), seconds)).origin = Origin::measured;
        }
        QCOMPARE(find_series(snapshot).at(0).warning, "");
        snapshot.points.at(10).time.median *= 2;
        QVERIFY(find_series(snapshot).at(0).warning.find("2.0 times as long in a batch of 16384 as in one of 65536") !=
                std::string::npos);
    }

    void one_gpu_under_two_names_counts_once() {
        Snapshot snapshot = lab_snapshot();
        for (const std::int64_t batch : {16, 4096})
            snapshot.points.push_back(
                simulated_point(batch, {"opencl:0", {{"memory", "pinned"}}}, lab_seconds(batch, gpu_setup())));
        const auto whole = [&] { return whole_system(SoloModels(snapshot, find_series(snapshot).at(0))); };
        snapshot.systems[0].facts.insert({{"cuda:0", "Large"}, {"opencl:0", "Small"}});
        QCOMPARE(whole(), "cpu+cuda:0+opencl:0");
        snapshot.systems[0].facts["opencl:0"] = "Large";
        QCOMPARE(whole(), "cpu+cuda:0");
        VERIFY_REFUSED(
            predicted(snapshot, 1024, {"cuda:0+opencl:0", {{"sms", 132}, {"memory", "pinned"}, {"split", "stealing"}}}),
            "the same GPU");
    }

    void a_selection_cannot_lower_a_marked_speed() {
        Snapshot snapshot = lab_snapshot();
        for (const std::int64_t batch : {16, 4096})
            snapshot.points.push_back(
                simulated_point(batch, {"cuda:0", {{"sms", 132}, {"memory", "pageable"}}}, 100.0 + batch));
        narrow(snapshot, Selection{{"memory", "pageable"}});
        const SoloModels models(snapshot, find_series(snapshot).at(0));
        QCOMPARE(models.solos.back().setup.word(setting::memory), std::string("pageable"));
        VERIFY_CLOSE(models.solos.back().marked_speed / models.unit_speed, 16, 2e-3);
    }

    void fixed_shares_are_whole_transforms() {
        Snapshot snapshot{{{"lab", 2}}};
        for (const char* core : {"cpu@0", "cpu@1"}) {
            for (const int batch : {1, 8})
                snapshot.points.push_back(simulated_point(batch, {core, {{"threads", 1}}}, batch));
        }
        const Setup halves{"cpu@0+cpu@1", {{"threads", 2}, {"split", "0.5:0.5"}}};
        for (const auto& [batch, seconds] : {std::pair{1, 1}, {3, 2}, {4, 2}})
            VERIFY_CLOSE(predicted(snapshot, batch, halves), seconds, 1e-9);

        // They are offered together even though the whole CPU ran too.
        for (const int batch : {1, 8})
            snapshot.points.push_back(simulated_point(batch, {"cpu", {{"threads", 2}}}, batch));
        VERIFY_CLOSE(named(design_in(snapshot, {.size = 4}), "cpu@0-1+cpu@1-1").seconds.value, 2, 1e-9);
    }

    void a_few_runs_do_not_displace_a_good_model() {
        Snapshot snapshot = lab_snapshot();
        snapshot.systems[0].cores = 4;
        const double together = predicted(snapshot, 1'000'000, hybrid_setup(4, "stealing"));
        snapshot.points.push_back(simulated_point(16, cpu_setup(3), 5));
        VERIFY_CLOSE(predicted(snapshot, 3000, cpu_setup(3)), 10.5, 1e-3);
        // Three threads compute beside the GPU's feeder.
        snapshot.points.push_back(simulated_point(32, cpu_setup(3), 10));
        QCOMPARE(predicted(snapshot, 1'000'000, hybrid_setup(4, "stealing")), together);
    }

    void two_of_a_gpu_are_not_it_and_another() {
        const auto candidates = design_in(with_second_gpu(132, 4, "Small"), {.most_gpus = 2});
        VERIFY_CLOSE(named(candidates, "cuda:0-132x2").p, 32, 2e-3);
        QVERIFY(named(candidates, "cuda:0-132x2").system.empty());
        QVERIFY(named(design_in(with_second_gpu(132, 1, "Large"), {.most_gpus = 2}), "cuda:0-132x2").system == "lab");
    }

    void a_smaller_gpu_gives_all_that_it_has() {
        // Start-ups of 10 and 40, and speeds of 1600 and 400.
        VERIFY_CLOSE(predicted(with_second_gpu(16, 4, "Small"), 968'000,
                               {"cuda:0+cuda:1", {{"sms", 132}, {"memory", "pinned"}, {"split", "stealing"}}}),
                     500, 1e-3);
    }

    void a_part_of_a_gpu_costs_that_part() {
        Snapshot snapshot = lab_snapshot();
        snapshot.systems[0].facts["cuda:0 multiprocessors"] = "264";
        const auto candidates = design_in(snapshot, {.size = 4096, .prices = {{"cpu", 1}, {"cuda:0", 300}}});
        QCOMPARE(named(candidates, "cuda:0-132").price, 150.0);
        QCOMPARE(named(candidates, "cuda:0-132").run.value().time.median, 12.56);
    }

    void a_solo_point_does_not_predict_itself() {
        Snapshot snapshot = lab_snapshot();
        std::ranges::find(snapshot.points, lab_seconds(4096, cpu_setup(1)), [](const Point& point) {
            return point.time.median;
        })->time.median = 60;
        VERIFY_CLOSE(predicted(snapshot, 4096, cpu_setup(1)), 40.96, 1e-6);
    }

    void required_sizes_and_their_growth() {
        const auto candidates = design_in(calibrated_lab(), {.efficiency = 0.8, .from = "cpu-4"});
        QCOMPARE(candidates.front().setup, hybrid_setup(4, "stealing"));
        VERIFY_CLOSE(candidates.front().required.value, 4 * 16200, 0.01);
        VERIFY_CLOSE(candidates.front().size_growth, 16200.0 / 200, 0.01);
    }

    void a_lower_bound_never_says_that_a_design_holds() {
        const DesignRequest request{.efficiency = 0.8, .size = 1 << 20};
        const auto unsure = design_in(lab_snapshot(), request);
        const Candidate& hybrid = named(unsure, "cpu-4+cuda:0-132");
        QVERIFY(hybrid.may_hold() && !hybrid.holds() && !hybrid.on_pareto_front);
        QCOMPARE(unsure.front().id, "cuda:0-132");
        QVERIFY(named(design_in(calibrated_lab(), request), "cpu-4+cuda:0-132").holds());
    }

    void a_run_overrules_the_model() {
        // The model gives E = 0.985 at this size, where the run has 0.63.
        Snapshot snapshot = calibrated_lab();
        constexpr int batch = 1 << 20;
        snapshot.points.push_back(simulated_point(batch, hybrid_setup(4, "stealing"), batch / 2000.0 / 0.63));
        const Candidate ran = named(design_in(snapshot, {.efficiency = 0.65, .size = batch}), "cpu-4+cuda:0-132");
        QVERIFY(!ran.holds() && !ran.may_hold() && ran.seconds.origin == Origin::simulated);
        VERIFY_CLOSE(ran.efficiency.value, 0.63, 1e-3);
        VERIFY_CLOSE(ran.predicted_efficiency, 0.985, 2e-3);
        QVERIFY(ran.required.value > batch);
        // A calibration run is a run too.
        QVERIFY(named(design_in(snapshot, {.size = 1e6}), "cpu-4+cuda:0-132").run);
    }

    void host_memory_bounds_many_gpus() {
        // A transform moves 16 KiB, and the profile's bandwidth is that of 4000 a second.
        Snapshot snapshot = calibrated_lab();
        snapshot.peaks = {{.system = "lab", .device = "cpu", .test = "copy", .value = 4000 * 16384.0}};
        const auto candidates = design_in(snapshot, {.size = 1 << 24, .most_gpus = 16});
        VERIFY_CLOSE(named(candidates, "cuda:0-132x2").seconds.value, 10 + (1 << 24) / 3200.0, 1e-3);
        VERIFY_CLOSE(named(candidates, "cpu-4+cuda:0-132x16").seconds.value, (1 << 24) / 4000.0, 1e-9);
        for (const Candidate& one : candidates) {
            QCOMPARE(one.efficiency.extrapolated, one.gpus > 1);
            QVERIFY(one.gpus <= 1 || !one.holds());
        }
        // With no profile, the most that is known is what the calibration run moved.
        const auto unprofiled = design_in(calibrated_lab(), {.size = 1 << 19, .most_gpus = 16});
        QVERIFY(named(unprofiled, "cuda:0-132x16").seconds.value >= (1 << 19) / 2000.0);
    }

    void a_size_a_deadline_and_prices() {
        // By its marked speed, 1598.5, the GPU holds 0.8 from 63714 beside one core, and from 64128 beside two.
        const auto sized = design_in(
            calibrated_lab(), {.efficiency = 0.8, .size = 64000, .prices = {{"cpu", 6400}, {"lab/cuda:0", 150}}});
        QCOMPARE(sized.front().id, "cpu-1+cuda:0-132");
        QCOMPARE(sized.front().price, 250.0);
        QVERIFY(!named(sized, "cpu-4+cuda:0-132").objection.empty());
        QVERIFY(named(sized, "cpu-1").on_pareto_front && named(sized, "cuda:0-132").on_pareto_front &&
                !named(sized, "cpu-2").on_pareto_front);

        const auto timed = design_in(calibrated_lab(), {.efficiency = 0.8, .deadline_seconds = 5});
        QCOMPARE(timed.front().id, "cpu-4");
        VERIFY_CLOSE(timed.front().size, 1800, 1e-3);
    }

    void a_faster_gpu_changes_the_design() {
        const auto candidates = design_in(lab_snapshot(), {.factors = {.gpu = 2}});
        VERIFY_CLOSE(named(candidates, "cuda:0-132").p, 32, 2e-3);
        QVERIFY(named(candidates, "cuda:0-132").system.empty());
    }

    void costs_that_name_nothing_are_refused() {
        VERIFY_REFUSED(design_in(lab_snapshot(), {.prices = {{"cpu", 1}}}), "cuda:0 has no price");
        VERIFY_REFUSED(design_in(lab_snapshot(), {.watts = {{"cpu", 1}, {"cuda:0", 1}, {"tpu", 1}}}), "tpu");
        VERIFY_REFUSED(parse_device_costs({"cpu=1,5"}, "price"), "DEVICE=NUMBER");
        VERIFY_REFUSED(parse_device_costs({"cpu=1", "cpu=2"}, "price"), "more than one");
        VERIFY_REFUSED(design_in(lab_snapshot(), {.from = "big"}), "big");
    }
};

QTEST_APPLESS_MAIN(TestDesign)
#include "test_design.moc"
