// The isoefficiency function that is fitted to timings.
#include <random>

#include "core/analysis/scaling/extended_scaling.hpp"
#include "core/analysis/scaling/measured_scaling.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

std::vector<Timing> timed(const std::function<double(double n, double p)>& seconds, int first, int last,
                          const std::vector<double>& counts) {
    std::vector<Timing> timings;
    for (const double p : counts) {
        for (int k = first; k <= last; ++k) timings.push_back({std::ldexp(1, k), p, {1, seconds(std::ldexp(1, k), p)}});
    }
    return timings;
}

/// Adding n numbers on a hypercube, from Grama and others' textbook: n = E/(1 − E)·2p·log₂p.
double adding(double n, double p) {
    return n / p + 2 * std::log2(p);
}

}  // namespace

class TestOverhead : public QObject {
    Q_OBJECT

private slots:
    void the_textbooks_function_is_found() {
        const MeasuredScaling scaling(timed(adding, 5, 14, {1, 2, 4, 8, 16}), 0, {});
        QCOMPARE(scaling.model().growth(), "W = Θ(p·log p)");
        QVERIFY(scaling.model().doubt().empty());
        const Estimate far = scaling.required_size(0.8, 256);
        VERIFY_CLOSE(far.value, 4 * 2 * 256 * 8, 1e-3);
        QVERIFY(far.extrapolated && !scaling.required_size(0.8, 8).extrapolated);
    }

    void times_are_carried_on_with_bands_that_cover() {
        std::mt19937 random(19);
        const auto noisy = [&](double n, double p) {
            return adding(n, p) * std::lognormal_distribution<>(0, 0.03)(random);
        };
        int covered = 0;
        int narrow = 0;
        for (int trial = 0; trial < 40; ++trial) {
            const auto wide = extended(
                std::make_shared<MeasuredScaling>(timed(noisy, 5, 12, {1, 2, 4, 8, 16}), 0, Scalability::About{}), 8);
            QCOMPARE(wide->about().machines.back().p, 128.0);
            const Estimate time = wide->at(1024, wide->ladder().back()).seconds;
            QVERIFY(time.extrapolated && time.origin == Origin::predicted);
            narrow += time.high < 2 * time.low ? 1 : 0;
            const Estimate efficiency = wide->at(1024, wide->ladder().back()).efficiency;
            QVERIFY(efficiency.low < efficiency.value && efficiency.value < efficiency.high);
            covered += time.low <= adding(1024, 128) && adding(1024, 128) <= time.high ? 1 : 0;
        }
        QVERIFY2(covered >= 35 && narrow >= 30, qPrintable(QString("%1, %2").arg(covered).arg(narrow)));
    }

    void a_clusters_baseline_is_one_that_ran_every_size() {
        auto timings = timed(adding, 10, 12, {2, 4, 8, 16, 32});
        std::erase_if(timings, [](const Timing& timing) { return timing.size > 512 * timing.p; });
        const auto scaling = std::make_shared<MeasuredScaling>(timings, 0, Scalability::About{});
        QCOMPARE(scaling->about().baseline_p, 8.0);
        VERIFY_CLOSE(scaling->at(1024, 0).efficiency.value, 8 * adding(1024, 8) / (2 * adding(1024, 2)), 1e-12);
        const Estimate filled = extended(scaling, 2)->at(4096, 0).seconds;
        QVERIFY(filled.extrapolated);
        VERIFY_CLOSE(filled.value, adding(4096, 2), 0.01);
    }

    void the_overhead_has_its_terms() {
        const auto terms = MeasuredScaling(timed(adding, 5, 14, {1, 2, 4, 8, 16}), 0, {}).overhead_terms(1024, 4);
        QCOMPARE(terms.size(), 1U);
        VERIFY_CLOSE(terms.front().seconds, 2 * 16 * 4, 1e-6);
    }

    void cannons_algorithm_needs_p_to_the_three_halves() {
        const auto cannon = [](double n, double p) { return n * n * n / p + 20 * n * n * (std::sqrt(p) - 1) / p; };
        QCOMPARE(MeasuredScaling(timed(cannon, 4, 10, {1, 4, 16, 64}), 0, {}).model().growth(), "W = Θ(p^1.5)");
    }

    void an_efficiency_above_the_ceiling_has_no_size() {
        const auto amdahl = [](double n, double p) { return 0.1 * n + 0.9 * n / p + 50 * std::log2(p); };
        const MeasuredScaling scaling(timed(amdahl, 8, 13, {1, 2, 4, 8}), 0, {});
        VERIFY_CLOSE(scaling.model().ceiling(8), 1 / 1.7, 1e-3);
        QVERIFY(!scaling.required_size(0.6, 8).exists() && scaling.required_size(0.55, 8).exists());
    }

    /// Real times of 3-D transforms. The model that fits them best puts p = 4 just above 0.8 at every size.
    void measurements_overrule_a_model_that_they_contradict() {
        const std::map<std::pair<double, double>, double> milliseconds{
            {{18, 1}, 0.934}, {{18, 4}, 0.282}, {{18, 8}, 0.155}, {{18, 16}, 0.111},
            {{21, 1}, 8.22},  {{21, 4}, 2.73},  {{21, 8}, 1.56},  {{21, 16}, 0.936},
            {{24, 1}, 73.0},  {{24, 4}, 24.0},  {{24, 8}, 13.3},  {{24, 16}, 9.43}};
        std::vector<Timing> timings;
        for (const auto& [point, time] : milliseconds)
            timings.push_back({std::exp2(point.first), point.second, {.count = 1, .median = time / 1e3}});
        const MeasuredScaling scaling(timings, 0, {});
        // By hand, the efficiencies at p = 4 are 0.83, 0.75 and 0.76.
        QVERIFY(!scaling.required_size(0.8, 4).exists());
        QVERIFY(scaling.required_size(0.7, 4).is_bound);
    }

    void a_size_that_only_the_baseline_ran_does_not_dent_the_others() {
        auto timings = timed([](double n, double p) { return n / p; }, 8, 10, {1, 2});
        timings.push_back({400, 1, {.count = 1, .median = 300}});
        VERIFY_CLOSE(MeasuredScaling(timings, 0, {}).at(400, 1).efficiency.value, 1, 1e-9);
    }

    void one_parallel_count_cannot_show_the_order() {
        const MeasuredScaling scaling(timed(adding, 5, 14, {1, 8}), 0, {});
        QVERIFY(scaling.model().growth().starts_with("unknown") && scaling.model().cause().empty());
        const Estimate far = scaling.required_size(0.8, 256);
        QVERIFY(far.low <= 16384 && 16384 <= far.high && far.high > 10 * far.low);
    }

    void a_cliff_is_followed_and_not_smoothed_over() {
        const auto cached = [](double n, double p) { return adding(n, p) * (n / p > 500 ? 3 : 1); };
        const MeasuredScaling scaling(timed(cached, 5, 14, {1, 2, 4, 8}), 0, {});
        QVERIFY(!scaling.model().misfit().empty());
        VERIFY_CLOSE(scaling.required_size(0.8, 8).value, 192, 1e-6);
        QVERIFY(!scaling.required_size(0.8, 64).exists());
    }

    void intervals_cover_the_true_size() {
        std::mt19937 random(19);
        std::lognormal_distribution<> noise(0, 0.05);
        int near = 0;
        int far = 0;
        for (int trial = 0; trial < 100; ++trial) {
            const auto noisy = [&](double n, double p) { return adding(n, p) * noise(random); };
            const MeasuredScaling scaling(timed(noisy, 4, 13, {1, 2, 4, 8, 16, 32}), 0, {});
            const auto covers = [&](double p) {
                const Estimate size = scaling.required_size(0.8, p);
                return size.low <= 8 * p * std::log2(p) && 8 * p * std::log2(p) <= size.high ? 1 : 0;
            };
            near += covers(16);
            far += covers(256);
        }
        QVERIFY2(near >= 88 && far >= 88, qPrintable(QString("%1 and %2 of 100").arg(near).arg(far)));
    }
};

QTEST_APPLESS_MAIN(TestOverhead)
#include "test_overhead.moc"
