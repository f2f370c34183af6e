#include <rapidcheck.h>

#include "core/figure/figure_types.hpp"
#include "core/measure/rank_calibration.hpp"
#include "core/workload/distributed.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

RankModel model_of(const Snapshot& snapshot, RankCosts costs) {
    const auto all_series = find_series(snapshot);
    return {snapshot,
            *std::ranges::find(all_series, "fft-binary-exchange",
                               [](const Series& series) { return series.problem.workload; }),
            costs};
}

}  // namespace

class TestRankModel : public QObject {
    Q_OBJECT

private slots:
    /// The textbook's time at n = 1024 and p = 16 is 2404, with t_c = 2, t_s = 25 and t_w = 4.
    void calibration_recovers_the_constants() {
        const Snapshot snapshot = cube_snapshot();
        const RankModel textbook = model_of(snapshot, RankCosts::textbook);
        const auto [tc, ts, tw] = textbook.textbook().value().costs();
        VERIFY_CLOSE(tc, 2, 1e-9);
        VERIFY_CLOSE(ts, 25, 1e-9);
        VERIFY_CLOSE(tw, 4, 1e-9);
        VERIFY_CLOSE(textbook.at(1024, 16).seconds.value, 2404, 1e-9);
        const RankModel calibrated = model_of(snapshot, RankCosts::calibrated);
        VERIFY_CLOSE(calibrated.at(1024, 16).seconds.value, 2404, 1e-9);
        VERIFY_CLOSE(calibrated.at(1024, 16).communication_seconds, 4 * (25 + 4 * 64), 1e-9);
        QVERIFY(!calibrated.at(1024, 16).seconds.extrapolated && calibrated.at(1024, 64).seconds.extrapolated);
        QVERIFY(!calibrated.at(1024, 3).seconds.exists() && !calibrated.at(8, 16).seconds.exists());
    }

    void costs_follow_the_size_and_never_the_runs() {
        Snapshot snapshot = cube_snapshot();
        for (Point& point : snapshot.points) {
            if (point.problem.workload == "fft-binary-exchange") point.time.median = 1;
            if (point.problem.workload == "local-binary-exchange" && point.problem.n == 4096) point.time.median *= 3;
        }
        const RankModel model = model_of(snapshot, RankCosts::calibrated);
        VERIFY_CLOSE(model.at(1024, 16).seconds.value, 2404, 1e-9);
        VERIFY_CLOSE(model.at(4096, 1).seconds.value, 3 * 2 * 4096 * 12, 1e-9);
        std::erase_if(snapshot.points, [](const Point& point) { return point.setup.ranks() == 8; });
        QVERIFY(model_of(snapshot, RankCosts::calibrated).at(1024, 8).seconds.extrapolated);
        std::erase_if(snapshot.points, [](const Point& point) { return point.problem.workload == "exchange"; });
        QVERIFY(model_of(snapshot, RankCosts::calibrated).at(1024, 16).seconds.note.find("not calibrated") !=
                std::string::npos);
    }

    void calibration_covers_every_message() {
        const Series series = series_of("", {{"dft-allgather"}});
        std::set<std::int64_t> exchanged;
        for (const Task& task : plan_rank_calibration(series, {96}, {3, 8})) {
            QCOMPARE(task.setup.ranks(), 8);
            if (task.problem.workload == "exchange") exchanged.insert(task.problem.n);
        }
        QCOMPARE(exchanged, (std::set<std::int64_t>{1, 8, 12, 24, 48}));
        const auto sweep = with_calibration(plan_sweep(
            {{"workload", "fft-transpose,fft-fftw-mpi"}, {"device", "mpi"}, {"n", "4,8"}, {"ranks", "2"}}, 2));
        std::vector<std::string> order;
        for (const Task& task : sweep) order.push_back(task.problem.workload);
        QCOMPARE(order, (std::vector<std::string>{"fft-transpose", "exchange", "exchange", "local-transpose",
                                                  "fft-fftw-mpi", "fft-transpose", "local-transpose", "fft-fftw-mpi"}));
        VERIFY_REFUSED(plan_rank_calibration({.problem = {"fft-fftw-mpi"}}, {64}, {2}), "no model");
    }

    void messages_add_up_to_the_textbook_volume() {
        QVERIFY(rc::check([] {
            const double p = 1 << *rc::gen::inRange(1, 11);
            const double m = p * (1 << *rc::gen::inRange(0, 16));
            for (const auto& [algorithm, volume] : {std::pair{RankAlgorithm::binary_exchange, m * std::log2(p)},
                                                    {RankAlgorithm::transpose, m * (p - 1) / p},
                                                    {RankAlgorithm::allgather, m * (p - 1)}}) {
                double sent = 0;
                for (const auto [count, points] : messages_of(algorithm, Precision::f32, m * p, p))
                    sent += count * points;
                RC_ASSERT(is_close(sent, volume, 1e-12));
            }
        }));
    }

    void figures_put_the_runs_on_the_model() {
        const Catalogue catalogue(cube_snapshot());
        View view;
        view.set(option::stage, 2);
        const Scene scene(catalogue, view);
        QVERIFY(scene.entry.has_rank_model);
        VERIFY_CLOSE(scene.subject->at(1024, 4).efficiency.value, 0.532446, 1e-5);
        VERIFY_CLOSE(scene.subject->observations(4).at(1).efficiency.value, 0.532446, 1e-5);
        for (const FigureType& type : figure_types()) {
            if (type.applies_to(scene.entry) && !type.is_general && type.name != "winner-map")
                QVERIFY2(build_figure(scene, type.name).why_empty.empty(), type.name.c_str());
        }
        const Figure exchanges = build_figure(scene, "exchanges");
        QCOMPARE(exchanges.diagram.links.size(), 32U + 8U);
        for (const Diagram::Link& link : std::span(exchanges.diagram.links).last(8)) QCOMPARE(link.from ^ link.to, 4U);
    }

    void workloads_and_devices_must_pair_up() {
        QCOMPARE(
            plan_sweep({{"workload", "fft,fft-transpose"}, {"device", "cpu,mpi"}, {"n", "64"}}, 6).at(1).setup.ranks(),
            4);
        VERIFY_REFUSED(task_of({{"workload", "fft-transpose"}, {"n", "64"}}), "mpi");
        VERIFY_REFUSED(task_of({{"device", "mpi"}, {"n", "64"}}), "fft-binary-exchange");
        VERIFY_REFUSED(task_of({{"device", "cpu+mpi"}, {"n", "64"}}), "hybrid");
    }
};

QTEST_APPLESS_MAIN(TestRankModel)
#include "test_rank_model.moc"
