// The model of one transform on two devices, on made-up times that follow its formula.
#include "core/analysis/hybrid/forecast.hpp"
#include "core/figure/figure_types.hpp"
#include "core/measure/verification.hpp"
#include "core/query/design.hpp"
#include "core/query/hybrid.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

Problem cube(std::int64_t side, TransformKind transform = TransformKind::c2c) {
    Problem problem{.workload = "fft", .transform = transform};
    problem.set_sides({side, side, side});
    return problem;
}

Setup hybrid_setup(const char* split) {
    return Setup{"cpu+cuda:0", {{"split", split}, {"threads", 2}}}.with(setting::sms, gpu_setup().sms());
}

/// Alone, two threads take 3 ns for an operation, and the GPU 1 ns. With κ = 0 on the CPU and 1 on the GPU, they finish
/// together where 3·(1 − g) = g·(2 − g).
const double best_share = (5 - std::sqrt(13.0)) / 2;
const double shared_cost = 3e-9 * (1 - best_share);

Snapshot cubes(bool is_calibrated) {
    Snapshot snapshot{lab_snapshot().systems};
    const auto add = [&](const Problem& problem, const Setup& setup, double cost) -> Point& {
        Point& point = snapshot.points.emplace_back(simulated_point(1, setup, cost * work_of(problem)));
        point.problem = problem;
        return point;
    };
    for (std::int64_t side = 32; side <= 512; side *= 2) {
        add(cube(side), cpu_setup(1), 6e-9);
        add(cube(side), cpu_setup(2), 3e-9);
        add(cube(side), gpu_setup(), 1e-9);
        if (is_calibrated && side != 128)
            add(cube(side), hybrid_setup("calibration"), shared_cost).shares = {{"cpu", 1 - best_share},
                                                                                {"cuda:0", best_share}};
    }
    return snapshot;
}

HybridPrediction predicted(const Snapshot& snapshot, const char* split, ModelKind kind = ModelKind::calibrated) {
    return Forecaster(snapshot, "lab", kind).predict(cube(128), hybrid_setup(split));
}

}  // namespace

class TestSharedTransform : public QObject {
    Q_OBJECT

private slots:
    void without_calibration_rates_add() {
        const HybridPrediction ideal = predicted(cubes(false), "stealing");
        VERIFY_CLOSE(ideal.seconds.value, 0.75e-9 * work_of(cube(128)), 0.01);
        QVERIFY(ideal.seconds.is_best_case);
        VERIFY_CLOSE(predicted(cubes(true), "stealing", ModelKind::polynomial).shares[1], 0.75, 0.02);
    }

    void calibration_gives_the_exchange() {
        const HybridPrediction best = predicted(cubes(true), "stealing");
        VERIFY_CLOSE(best.seconds.value, shared_cost * work_of(cube(128)), 1e-3);
        VERIFY_CLOSE(best.shares[1], best_share, 1e-3);
        QVERIFY(!best.seconds.is_best_case && !best.seconds.extrapolated);
        VERIFY_CLOSE(predicted(cubes(true), "0.1:0.9").seconds.value, 0.9 * 1.1e-9 * work_of(cube(128)), 1e-3);
    }

    void calibration_runs_are_cubes_of_the_measured_kind() {
        const std::vector wanted{Task{cube(128), hybrid_setup("stealing")}};
        const auto tasks = missing_calibration(cubes(false), "lab", wanted);
        QVERIFY(!tasks.empty());
        for (const Task& task : tasks)
            QVERIFY(task.problem == cube(task.problem.sides()[0]) &&
                    size_kind(task.problem.n) == SizeKind::power_of_two);
    }

    void other_shapes_and_kinds_get_no_prediction() {
        const Snapshot snapshot = cubes(true);
        Forecaster forecaster(snapshot, "lab", ModelKind::calibrated);
        VERIFY_REFUSED(forecaster.predict(cube(128, TransformKind::r2c), hybrid_setup("stealing")), "measure");
        VERIFY_REFUSED(forecaster.predict({"fft", 1 << 21}, hybrid_setup("stealing")), "measure");
        VERIFY_REFUSED(forecaster.predict(cube(100), hybrid_setup("stealing")), "products of 2, 3, 5 and 7");
    }

    void questions_take_sides_and_shapes() {
        const Folder folder;
        write_study(folder / "s", cubes(true));
        for (const SizeLists& sizes : {SizeLists{.side = "128"}, {.shape = "128³"}, {.n = "2^21"}}) {
            const Table table = answer(HybridQuery{.study = folder / "s", .sizes = sizes}).table;
            QCOMPARE(display(table.rows.at(0)[table.column("shape")]), "128x128x128");
        }
        VERIFY_REFUSED(answer(HybridQuery{.study = folder / "s", .sizes = {.n = "1000001"}}), "--side");
        const Table designs =
            answer(DesignQuery{.study = folder / "s", .efficiency = "0.5", .sizes = {.side = "128"}}).table;
        QVERIFY(!designs.rows.empty());
        const Table solved = answer(HybridQuery{.study = folder / "s", .efficiency = "0.5"}).table;
        QVERIFY(display(solved.rows.at(0).back()).starts_with("at most"));
    }

    void figures_write_sizes_as_cubes() {
        const Catalogue catalogue(cubes(true));
        const Scene scene(catalogue, View{});
        QCOMPARE(scene.entry.id, "lab-fft-f32-3d");
        const Figure figure = build_figure(scene, "efficiency");
        QCOMPARE(figure.x.ticks({0x1p15, 0x1p27}, 6).back().text, "512³");
        QVERIFY(build_figure(scene, "isoefficiency-surface").why_empty.empty());
    }
};

QTEST_APPLESS_MAIN(TestSharedTransform)
#include "test_shared_transform.moc"
