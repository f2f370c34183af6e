// The expected values were computed apart from this code, from the formulas in docs/models.md.
#include <rapidcheck.h>

#include "core/analysis/scaling/hypercube_scalability.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

constexpr std::array kinds{MppKind::cube, MppKind::mesh, MppKind::transpose, MppKind::direct};
constexpr MppCosts costs{.tc = 2, .ts = 25, .tw = 4};

struct Row {
    double first;
    double second;
    std::array<double, 4> by_kind;
};

}  // namespace

class TestMpp : public QObject {
    Q_OBJECT

private slots:
    void times() {
        for (const auto& [n, p, seconds] : {Row{256, 4, {1586, 1586, 1355, 33586}},
                                            {4096, 64, {3222, 5270, 3367, 540566}},
                                            {1 << 20, 1024, {82170, 295162, 70631, 2151674106}}}) {
            for (std::size_t k = 0; k < kinds.size(); ++k) {
                const MppRun run = MppModel(kinds.at(k), costs).run(std::log2(n), p);
                const double serial = 2 * n * (kinds.at(k) == MppKind::direct ? n : std::log2(n));
                VERIFY_CLOSE(run.seconds, seconds.at(k), 1e-12);
                VERIFY_CLOSE(run.speedup, serial / seconds.at(k), 1e-12);
                VERIFY_CLOSE(run.overhead_seconds, p * seconds.at(k) - serial, 1e-9);
            }
        }
    }

    void required_sizes() {
        for (const auto& [p, target, n] : {Row{4, 0.5, {55.62657, 55.62657, 43.54747, 13.44031}},
                                           {16, 0.8, {4.29497e9, 2.81475e14, 3266.581, 142.4621}},
                                           {256, 0.25, {1605.402, 1054474, 65536, 256}},
                                           {1024, 0.8, {1.208926e24, 2.045869e149, 3781620, 8246.09}}}) {
            for (std::size_t k = 0; k < kinds.size(); ++k)
                VERIFY_CLOSE(std::exp2(MppModel(kinds.at(k), costs).isoefficiency_log2_n(target, p)), n.at(k), 2e-6);
        }
    }

    void the_threshold_is_no_cap() {
        const MppModel model(MppKind::cube, {1, 0, 1});
        QCOMPARE(model.threshold(), 0.5);
        VERIFY_CLOSE(model.isoefficiency_log2_n(0.4, 1024), 10, 1e-9);
        VERIFY_CLOSE(model.isoefficiency_log2_n(0.6, 1024), 15, 1e-9);
        QVERIFY(model.growth(0.6).find("1.5") != std::string::npos);
    }

    void what_has_no_model_is_refused() {
        VERIFY_REFUSED(find_mpp_algorithm("transpose", "mesh"), "mesh");
        VERIFY_REFUSED(MppModel(MppKind::cube, {0, 1, 1}), "t_c");
        QVERIFY(!MppModel(MppKind::mesh, costs).objection(8).empty());
        QVERIFY(!MppModel(MppKind::transpose, costs).predict(std::array{64.0, 16.0}).exists());
    }

    void the_required_size_has_the_target_efficiency() {
        QVERIFY(rc::check([] {
            const MppModel model(
                *rc::gen::elementOf(kinds),
                {*rc::gen::inRange(1, 50) * 1e-9, *rc::gen::inRange(0, 900) * 1e-9, *rc::gen::inRange(1, 50) * 1e-9});
            const double p = std::exp2(2 * *rc::gen::inRange(1, 8));
            const double target = *rc::gen::inRange(5, 96) / 100.0;
            const double log2_n = model.isoefficiency_log2_n(target, p);
            const double reached = model.run(log2_n, p).efficiency;
            RC_ASSERT(reached >= target - 1e-9);
            RC_ASSERT(log2_n == model.least_log2_n(p) || test::is_close(reached, target, 1e-7));
        }));
    }

    void tc_comes_from_one_core() {
        // 100 transforms a second, each of 1024·10 updates.
        VERIFY_CLOSE(measured_tc(test::lab_snapshot().points, "lab", MppKind::cube).tc, 1 / 1024e3, 1e-12);
        VERIFY_REFUSED(measured_tc(test::lab_snapshot().points, "lab", MppKind::direct), "dft");
    }
};

QTEST_APPLESS_MAIN(TestMpp)
#include "test_mpp.moc"
