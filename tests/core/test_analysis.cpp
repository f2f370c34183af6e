#include <random>

#include <rapidcheck.h>

#include "core/analysis/hybrid/heterogeneous_scalability.hpp"
#include "core/analysis/scaling/scaling_laws.hpp"
#include "core/analysis/scaling/timed_series.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

TimeCurve line(double start_seconds, double speed) {
    return TimeCurve({{0, start_seconds}, {1e9, start_seconds + 1e9 / speed}});
}

Observations observations(const std::function<double(double)>& time) {
    Observations data{{"n"}};
    for (int power = 4; power <= 16; ++power) {
        data.inputs.push_back({std::exp2(power)});
        data.targets.push_back(time(std::exp2(power)));
    }
    return data;
}

}  // namespace

class TestAnalysis : public QObject {
    Q_OBJECT

private slots:
    void the_split_matches_the_closed_form() {
        // T = (X + Σ a·s)/Σ s over the devices whose start-up a is below T.
        const std::array curves{line(0, 100), line(2, 300), line(10, 1600)};
        const std::vector<Worker> workers{{curves.data()}, {&curves[1]}, {&curves[2]}};
        for (const auto& [work, seconds, last] :
             {std::tuple{100.0, 1.0, 0.0}, {1000, 4, 0}, {10000, 13.3, 5280}, {100000, 58.3, 77280}}) {
            const WorkSplit split = optimal_split(workers, work);
            VERIFY_CLOSE(split.seconds, seconds, 1e-7);
            VERIFY_CLOSE(split.work[2], last, 1e-6);
        }
    }

    void no_whole_split_is_better() {
        QVERIFY(rc::check([] {
            const auto any_line = [] { return line(*rc::gen::inRange(0, 9), *rc::gen::inRange(1, 20)); };
            const std::array curves{any_line(), any_line()};
            const int units = *rc::gen::inRange(1, 80);
            double best = INFINITY;
            for (int first = 0; first <= units; ++first)
                best = std::min(best, std::max(curves[0].seconds(first), curves[1].seconds(units - first)));
            const WorkSplit split = optimal_split(std::vector<Worker>{{curves.data()}, {&curves[1]}}, units, units);
            RC_ASSERT(test::is_close(split.seconds, best, 1e-7));
            RC_ASSERT(test::is_close(split.work[0] + split.work[1], units, 1e-12));
        }));
    }

    void regression_recovers_a_quadratic_and_flags_extrapolation() {
        const auto time = [](double n) { return 3e-6 + 2e-9 * n + 5e-12 * n * n; };
        const Fit fit = fit_polynomial(observations(time));
        QCOMPARE(fit.degree, 2);
        for (const double n : {100.0, 5e4, 1e6}) {
            const Estimate predicted = fit.model->predict({&n, 1});
            VERIFY_CLOSE(predicted.value, time(n), 1e-6);
            QCOMPARE(predicted.extrapolated, n > 65536);
        }
    }

    void noise_does_not_raise_the_degree() {
        int sign = 1;
        const Fit fit =
            fit_polynomial(observations([&](double n) { return (1e-5 + 1e-8 * n) * (1 + 0.02 * (sign = -sign)); }));
        QCOMPARE(fit.degree, 1);
        QVERIFY(fit.cv_error > 0.015 && fit.cv_error < 0.04);
    }

    void a_hybrid_follows_from_its_devices_alone() {
        const Snapshot snapshot = test::lab_snapshot();
        const SoloModels models(snapshot, find_series(snapshot).at(0));
        const HybridModel system(models, find_members(models, "cpu+cuda:0", 1, 0));
        const HybridPrediction prediction = system.predict(35000);
        VERIFY_CLOSE(prediction.seconds.value, (35000 + 16000) / 1700.0, 1e-3);
        VERIFY_CLOSE(prediction.shares[0], 3000 / 35000.0, 2e-3);
        VERIFY_CLOSE(system.efficiency(prediction, 35000, EfficiencyKind::marked).value, 35000 / 51000.0, 2e-3);
        VERIFY_CLOSE(system.efficiency(prediction, 35000, EfficiencyKind::solo).value,
                     1 / (30 * (1 / 350.0 + 1 / 31.875)), 2e-3);
        VERIFY_CLOSE(system.p(), 17, 2e-3);
        QCOMPARE(system.predict(500).shares[1], 0.0);
        QVERIFY(system.parts(std::array{35000.0}).front().meaning.find("too small") != std::string::npos);
    }

    void k_cores_have_p_equal_to_k_however_they_scale() {
        // Two threads are slower than one, and four are more than four times as fast.
        Snapshot snapshot{{{"lab", 4}}};
        for (const auto& [threads, seconds] : {std::pair{1, 8.0}, {2, 10.0}, {4, 1.6}}) {
            for (const int batch : {100, 200})
                snapshot.points.push_back(test::simulated_point(batch, test::cpu_setup(threads), seconds * batch));
        }
        const SoloModels models(snapshot, find_series(snapshot).at(0));
        for (const auto& [threads, efficiency] : {std::pair{1, 1.0}, {2, 0.4}, {4, 1.25}}) {
            const HybridModel system(models, find_members(models, "cpu", threads, 0));
            VERIFY_CLOSE(system.p(), threads, 1e-12);
            for (const auto kind : {EfficiencyKind::marked, EfficiencyKind::solo})
                VERIFY_CLOSE(system.efficiency(system.predict(200), 200, kind).value, efficiency, 1e-9);
        }
        // Two threads lose as much at every size.
        const auto losses = HybridModel(models, find_members(models, "cpu", 2, 0)).parts(std::array{100.0});
        QVERIFY(losses.front().meaning.find("would not cure") != std::string::npos);
        std::erase_if(snapshot.points, [](const Point& point) { return point.setup.threads() == 1; });
        const SoloModels fewest(snapshot, find_series(snapshot).at(0));
        VERIFY_CLOSE(HybridModel(fewest, find_members(fewest, "cpu", 4, 0)).p(), 4, 1e-12);
        QVERIFY(fewest.unit_name.starts_with("1/2 of 2 threads"));
    }

    void an_efficiency_core_has_a_speed_of_its_own() {
        Snapshot snapshot{{{"lab", 4, {{performance_cores_fact, "2"}}}}};
        for (const auto& [setup, seconds] : {std::pair{Setup{"cpu", {{"threads", 1}}}, 1.0},
                                             {{"cpu@2", {{"threads", 1}}}, 2.0},
                                             {{"cpu", {{"threads", 4}}}, 0.5}}) {
            for (const int batch : {100, 200})
                snapshot.points.push_back(test::simulated_point(batch, setup, seconds * batch));
        }
        const SoloModels models(snapshot, find_series(snapshot).at(0));
        VERIFY_CLOSE(HybridModel(models, find_members(models, "cpu", 4, 0)).p(), 3, 1e-12);
    }

    void the_interval_of_a_speedup_covers_as_often_as_those_of_its_times() {
        std::mt19937 random(2026);
        std::lognormal_distribution noise(0.0, 0.1);
        const auto timed = [&](double truth) {
            const double seconds = truth * noise(random);
            return Estimate{seconds, seconds * std::exp(-0.196), seconds * std::exp(0.196)};
        };
        double covered = 0;
        for (int trial = 0; trial < 4000; ++trial) {
            const Estimate speedup = relative_to(timed(6), 1, timed(2), 4).speedup;
            covered += speedup.low <= 3 && 3 <= speedup.high ? 1 : 0;
        }
        VERIFY_CLOSE(covered / 4000, 0.95, 0.015);
    }

    void a_share_of_a_direct_transform_is_linear_in_its_outputs() {
        Snapshot snapshot{{{"lab", 2}}};
        for (std::int64_t n = 64; n <= 8192; n *= 2) {
            for (const char* device : {"cpu@0", "cpu@1"}) {
                Point& point =
                    snapshot.points.emplace_back(test::simulated_point(1, {device, {{"threads", 1}}}, 1e-9 * n * n));
                point.problem = {"dft", n};
            }
        }
        const SoloModels models(snapshot, find_series(snapshot).at(0));
        // Half the time, not a quarter.
        VERIFY_CLOSE(HybridModel(models, find_members(models, "cpu@0+cpu@1", 0, 0)).predict(4096).seconds.value,
                     0.5e-9 * 4096 * 4096, 1e-3);
    }

    void isoefficiency_is_the_last_crossing() {
        const auto dipping = [](double size) { return Estimate{size < 10 ? 0.9 : size / (size + 100)}; };
        const std::array sizes{1.0, 5.0, 20.0, 80.0, 320.0, 1280.0};
        const auto required = solve_isoefficiency(dipping, sizes, std::array{0.5, 0.99, 0.01});
        VERIFY_CLOSE(required[0].value, 100, 1e-4);
        QVERIFY(!required[1].exists() && !required[1].note.empty());
        QVERIFY(required[2].is_bound);
    }

    void superlinear_speedup_and_larger_baselines() {
        const auto timing = [](double p, double seconds) { return Timing{100, p, {1, seconds, seconds, seconds}}; };
        const std::vector timings{timing(2, 12), timing(4, 5), timing(8, 4)};
        const Performance run = TimedSeries(timings).scalability()->at(100, 1);
        VERIFY_CLOSE(run.speedup.value, 2.4, 1e-12);
        VERIFY_CLOSE(run.efficiency.value, 1.2, 1e-12);
        QVERIFY(karp_flatt(run.speedup, 2).value < 0);
        VERIFY_CLOSE(TimedSeries(timings).scalability({4})->at(100, 2).efficiency.value, 0.625, 1e-12);
        VERIFY_REFUSED(TimedSeries(timings).scalability({3}), "baseline");
    }

    void the_laws_recover_their_fractions() {
        std::vector<SpeedupAt> fixed;
        std::vector<SpeedupAt> scaled;
        for (const double q : {1, 2, 4, 8, 16}) {
            fixed.push_back({q, 1 / (0.1 + 0.9 / q)});
            scaled.push_back({q, 0.2 + 0.8 * q});
        }
        VERIFY_CLOSE(fit_amdahl(fixed).value(), 0.1, 1e-9);
        VERIFY_CLOSE(karp_flatt({fixed[3].speedup}, 8).value, 0.1, 1e-9);
        VERIFY_CLOSE(fit_gustafson(scaled).value(), 0.2, 1e-9);
    }
};

QTEST_APPLESS_MAIN(TestAnalysis)
#include "test_analysis.moc"
