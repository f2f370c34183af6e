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
            *std::ranges::find_if(all_series,
                                  [](const Series& series) { return series.problem.workload.starts_with("fft"); }),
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
                for (const MessageSet& set : messages_of(algorithm, Precision::f32, m * p, p))
                    sent += set.count * set.points;
                RC_ASSERT(is_close(sent, volume, 1e-12));
            }
        }));
    }

    /// At n = 2^18 on 2 ranks, 8 messages of 2^14 points go in 8 turns. τ is 100 and o is 20, so F is 640.
    void work_hides_messages_after_the_first_turn() {
        for (const auto& [local_seconds, expected] :
             {std::pair{1000.0, 1000 + 160 + 640 / 8.0}, {100.0, 160.0 + 640}}) {
            Snapshot snapshot{cube_snapshot().systems};
            for (const auto& [workload, n, seconds] : {std::tuple{"fft-binary-exchange", 1 << 18, 1.0},
                                                       {"local-binary-exchange", 1 << 18, local_seconds},
                                                       {"exchange", 1, 1.0},
                                                       {"exchange", 1 << 14, 100.0},
                                                       {"exchange-overlapped", 1 << 14, 20.0}}) {
                snapshot.points.push_back(simulated_point(1, {"mpi", {{"ranks", 2}}}, seconds));
                snapshot.points.back().problem = {workload, n};
            }
            VERIFY_CLOSE(model_of(snapshot, RankCosts::calibrated).at(1 << 18, 2).seconds.value, expected, 1e-9);
        }
    }

    /// On 4 ranks, a rank of 128³ has 4 MiB, and sends 3 messages in each of 8 turns. One of 64³ stays in the cache.
    void a_large_transform_pays_for_cold_messages() {
        for (const auto& [side, expected] : {std::pair{128, 1000 + 8 * 900.0}, {64, 1000 + 3 * 100.0}}) {
            Problem cube{"fft-slab"};
            cube.set_sides({side, side, side});
            Problem local = cube;
            local.workload = "local-slab";
            Snapshot snapshot{cube_snapshot().systems};
            for (const auto& [problem, seconds] : {std::pair{cube, 1.0},
                                                   {local, 1000.0},
                                                   {{"exchange", 1}, 1.0},
                                                   {{"exchange", 1 << 14}, 100.0},
                                                   {{"exchange-cold", 1 << 14}, 900.0}}) {
                snapshot.points.push_back(simulated_point(1, {"mpi", {{"ranks", 4}}}, seconds));
                snapshot.points.back().problem = problem;
            }
            VERIFY_CLOSE(model_of(snapshot, RankCosts::calibrated).at(cube.n, 4).seconds.value, expected, 1e-9);
        }
    }

    void boxes_tile_the_array_and_every_pair_meets_once() {
        QVERIFY(rc::check([] {
            Problem problem{.transform = *rc::gen::element(TransformKind::c2c, TransformKind::r2c)};
            problem.set_sides(
                *rc::gen::container<Sides>(3, rc::gen::resize(100, rc::gen::inRange<std::int64_t>(1, 14))));
            const GridPlan plan(problem, {*rc::gen::inRange(1, 6), *rc::gen::inRange(1, 6)});
            const Sides spectrum = problem.spectrum_sides();
            for (std::size_t step = 0; step < plan.steps().size(); ++step) {
                const GridStep& each = plan.steps()[step];
                std::multiset<Sides> held;
                for (int rank = 0; rank < plan.grid().ranks(); ++rank) {
                    const Box box = plan.box_after(step, rank);
                    RC_ASSERT(box.sides[each.side] == spectrum[each.side]);
                    for (std::int64_t i = 0; i < product(box.sides); ++i) {
                        Sides place = place_of(i, box.sides);
                        std::ranges::transform(place, box.first, place.begin(), std::plus());
                        held.insert(place);
                    }
                    std::set<int> met{rank};
                    for (int round = 0; round < each.rounds(); ++round) {
                        RC_ASSERT(each.partner(each.partner(rank, round), round) == rank);
                        met.insert(each.partner(rank, round));
                    }
                    RC_ASSERT(std::ssize(met) == each.members);
                }
                RC_ASSERT(std::ssize(held) == product(spectrum) && std::ranges::adjacent_find(held) == held.end());
            }
        }));
    }

    void plans_cost_what_the_formulas_say() {
        Problem cube{"fft-pencil"};
        cube.set_sides({64, 64, 64});
        const double n = 1 << 18;
        const double slabs = 15 * (25 + 4 * n / 256);
        const double pencils = 2 * 3 * (25 + 4 * n / 64);
        VERIFY_CLOSE(GridPlan(cube, {16, 1}).communication_seconds({25, 4}), slabs, 1e-12);
        VERIFY_CLOSE(GridPlan(cube, {4, 4}).communication_seconds({25, 4}), pencils, 1e-12);
        VERIFY_CLOSE(MppModel(MppKind::slab, {2, 25, 4}).run(18, 16).seconds, 2 * n * 18 / 16 + slabs, 1e-12);
        VERIFY_CLOSE(MppModel(MppKind::pencil, {2, 25, 4}).run(18, 16).seconds, 2 * n * 18 / 16 + pencils, 1e-12);
        QVERIFY(!MppModel(MppKind::slab, {}).objection(18, 128).empty() &&
                MppModel(MppKind::pencil, {}).objection(18, 4096).empty());
        // Starts favour a square grid, and words a narrow one.
        QCOMPARE(to_string(best_grid(cube, 64, {1, 0})), "8x8");
        QCOMPARE(to_string(best_grid(cube, 64, {0, 1})), "32x2");
        QCOMPARE(to_string(best_grid(cube, 7, {1, 1})), "7x1");
        QVERIFY(rank_objection(cube, 6, "2x2").ends_with("not 6"));
    }

    void figures_put_the_runs_on_the_model() {
        const Catalogue catalogue(cube_snapshot());
        View view;
        view.set(option::stage, 2);
        const Scene scene(catalogue, view);
        QVERIFY(scene.entry.has_rank_model);
        VERIFY_CLOSE(scene.subject->at(1024, 4).efficiency.value, 0.532446, 1e-5);
        VERIFY_CLOSE(scene.subject->runs(4).at(1).efficiency.value, 0.532446, 1e-5);
        for (const FigureType& type : figure_types()) {
            if (type.applies_to(scene.entry) && !type.is_general && type.name != "winner-map" && type.group != "Causes")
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
