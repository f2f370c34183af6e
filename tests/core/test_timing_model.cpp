// The model of timings, and the answers that are drawn from it.
#include <fstream>
#include <random>

#include <fmt/format.h>

#include "core/analysis/scaling/finding.hpp"
#include "core/analysis/scaling/timed_series.hpp"
#include "core/query/scale.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

using Seconds = std::function<double(double n, double p)>;

std::vector<Timing> timed(const Seconds& seconds, int first, int last, const std::vector<double>& counts) {
    std::vector<Timing> timings;
    for (const double p : counts) {
        for (int k = first; k <= last; ++k) timings.push_back({std::ldexp(1, k), p, {1, seconds(std::ldexp(1, k), p)}});
    }
    return timings;
}

/// As a sweep on one and two processors would store them, with a visit in each pass.
std::vector<Timing> swept(const std::vector<Seconds>& passes) {
    auto timings = timed(passes.front(), 5, 12, {1, 2});
    for (Timing& timing : timings) {
        VisitTimes visits;
        std::vector<double> medians;
        for (std::int64_t moment = 1; const Seconds& pass : passes)
            visits.medians[moment++] = medians.emplace_back(pass(timing.size, timing.p));
        timing.time = summarise_visits(medians);
        timing.visits = std::make_shared<VisitTimes>(visits);
    }
    return timings;
}

Finding found_in(const TimedSeries& series, double efficiency, double p) {
    const auto subject = series.scalability({.counts = {p}});
    return find(*subject, efficiency, subject->nearest_machine(p));
}

/// Adding n numbers on a hypercube, from Grama and others' textbook: n = E/(1 − E)·2p·log₂p.
double adding(double n, double p) {
    return n / p + 2 * std::log2(p);
}

double amdahl(double n, double p) {
    return 0.1 * n + 0.9 * n / p + 50 * std::log2(p);
}

/// No sum of the model's terms gives any of these.
const std::vector<Seconds> lawless_machines{
    [](double n, double p) { return adding(n, p) * (p > 4 ? 1.12 : 1); },
    [](double n, double p) { return n / p * (1 + 0.6 / (1 + std::pow(300 * p / n, 2))) + 2 * std::log2(p); },
    [](double n, double p) { return n / p + std::log2(p) * (n / p < 40 ? 1 : 3); },
    [](double n, double p) {
        return n / p * (1 + 0.05 * std::sqrt(std::log(p))) + std::pow(n, 0.2) * std::pow(p - 1, 0.4);
    }};

/// The last crossing, by a plain scan.
double true_size(const Seconds& seconds, double efficiency, double p) {
    double n = 1e7;
    while (n > 1 && seconds(n, 1) / (p * seconds(n, p)) >= efficiency) n /= 1.005;
    return n == 1e7 ? INFINITY : n;
}

double number_at(const Table& table, std::size_t row, const char* column) {
    return number_in(table.rows.at(row).at(table.column(column))).value_or(NAN);
}

}  // namespace

class TestTimingModel : public QObject {
    Q_OBJECT

    test::Folder folder_;
    std::mt19937 random_;

    Seconds noisy(const Seconds& seconds, double spread) {
        return
            [=, this](double n, double p) { return seconds(n, p) * std::lognormal_distribution<>(0, spread)(random_); };
    }

    InputFile saved(const std::vector<Timing>& timings, const char* workload = "solver") {
        std::ofstream file(folder_ / "times.csv");
        file.precision(12);
        file << "workload,n,p,seconds\n";
        for (const Timing& run : timings)
            file << workload << ',' << run.size << ',' << run.p << ',' << run.time.median << '\n';
        return {folder_ / "times.csv"};
    }

private slots:
    /// So that a test's noise does not depend on the tests before it.
    void init() { random_.seed(19); }

    /// The program has a serial part of n. Folding adds a cost that rises with the ranks, which a real machine lacks.
    void the_cost_of_folding_is_not_extrapolated() {
        std::vector<Timing> timings;
        for (const double n : {256, 512, 1024, 2048}) {
            for (const double p : {1, 2, 4, 16, 64}) {
                const double seconds = n * n / p + n * (2 + (p > 2 ? std::sqrt(p) : 0));
                timings.push_back({.size = n, .p = p, .time = {1, seconds}, .is_folded = p > 2});
            }
        }
        const TimingModel model(timings);
        QVERIFY(model.predict(std::array{2048.0, 4096.0}).value < model.predict(std::array{2048.0, 64.0}).value);
    }

    void the_textbooks_function_is_found() {
        const TimedSeries series(timed(adding, 5, 14, {1, 2, 4, 8, 16}));
        const Finding far = found_in(series, 0.8, 256);
        QCOMPARE(far.growth.order, "p log p");
        VERIFY_CLOSE(far.required.value, 4 * 2 * 256 * 8, 5e-3);
        VERIFY_CLOSE(far.seconds.value, adding(16384, 256), 5e-3);
        QVERIFY(far.required.extrapolated && !found_in(series, 0.8, 8).required.extrapolated);
        // From 8·8·3 to 8·16·4.
        VERIFY_CLOSE(found_in(series, 0.8, 16).growth.exponent.value, std::log2(8.0 / 3), 5e-3);
    }

    void cannons_algorithm_needs_p_to_the_three_halves() {
        const auto cannon = [](double n, double p) { return n * n * n / p + 20 * n * n * (std::sqrt(p) - 1) / p; };
        QCOMPARE(found_in(TimedSeries(timed(cannon, 4, 10, {1, 4, 16, 64})), 0.5, 64).growth.order, "p^1.5");
    }

    void the_overhead_has_its_terms() {
        const auto terms = TimedSeries(timed(amdahl, 5, 14, {1, 2, 4, 8, 16})).scalability()->overhead_terms(1024, 4);
        VERIFY_CLOSE(terms.at(0).seconds, 50 * 16 * 4, 5e-3);
        VERIFY_CLOSE(terms.at(2).seconds, 0.1 * 1024 * 15, 5e-3);
    }

    void a_clusters_baseline_is_one_that_ran_every_size() {
        auto timings = timed(adding, 10, 12, {2, 4, 8, 16, 32});
        std::erase_if(timings, [](const Timing& timing) { return timing.size > 512 * timing.p; });
        const auto subject = TimedSeries(timings).scalability();
        QCOMPARE(subject->about().baseline_p, 8.0);
        VERIFY_CLOSE(subject->at(1024, 0).efficiency.value, 8 * adding(1024, 8) / (2 * adding(1024, 2)), 1e-12);
        const Estimate filled = subject->at(4096, 0).seconds;
        QVERIFY(filled.extrapolated && filled.origin == Origin::predicted);
        VERIFY_CLOSE(filled.value, adding(4096, 2), 0.01);
    }

    void an_efficiency_above_the_ceiling_has_no_size() {
        const TimedSeries series(timed(amdahl, 8, 13, {1, 2, 4, 8}));
        const Finding above = found_in(series, 0.6, 8);
        QVERIFY(above.verdict == Finding::Verdict::no_size && above.levels_off && !above.required.exists());
        VERIFY_CLOSE(above.required.ceiling.value, 1 / 1.7, 2e-3);
        QVERIFY(found_in(series, 0.55, 8).required.exists());
    }

    void a_size_never_stands_beside_a_ceiling_that_forbids_it() {
        for (int trial = 0; trial < 6; ++trial) {
            const auto subject =
                TimedSeries(timed(noisy(amdahl, 0.05), 8, 12, {1, 2, 4, 8})).scalability({.counts = {9}});
            for (double target = 0.3; target < 0.9; target += 0.02) {
                const RequiredSize eight = subject->required_size_on(target, 3);
                QCOMPARE(eight.exists(), eight.ceiling.value >= target);
                QCOMPARE(eight.exists(), eight.chance >= 0.5);
                QCOMPARE(std::isfinite(eight.high), eight.chance >= 0.975);
                QVERIFY(eight.exists() || !subject->required_size_on(target, 4).exists());
            }
        }
    }

    /// Real times of 3-D transforms, whose efficiencies at p = 4 are 0.83, 0.75 and 0.76.
    void no_size_is_promised_that_the_measurements_contradict() {
        const std::map<std::pair<double, double>, double> milliseconds{
            {{18, 1}, 0.934}, {{18, 4}, 0.282}, {{18, 8}, 0.155}, {{18, 16}, 0.111},
            {{21, 1}, 8.22},  {{21, 4}, 2.73},  {{21, 8}, 1.56},  {{21, 16}, 0.936},
            {{24, 1}, 73.0},  {{24, 4}, 24.0},  {{24, 8}, 13.3},  {{24, 16}, 9.43}};
        std::vector<Timing> timings;
        for (const auto& [point, time] : milliseconds)
            timings.push_back({std::exp2(point.first), point.second, {.count = 1, .median = time / 1e3}});
        const TimedSeries series(timings);
        QVERIFY(found_in(series, 0.8, 4).verdict != Finding::Verdict::size);
        QVERIFY(found_in(series, 0.6, 4).required.value < 0x1p18);
    }

    void a_size_that_only_the_baseline_ran_does_not_dent_the_others() {
        auto timings = timed([](double n, double p) { return n / p; }, 8, 10, {1, 2});
        timings.push_back({400, 1, {.count = 1, .median = 300}});
        VERIFY_CLOSE(TimedSeries(timings).scalability()->at(400, 1).efficiency.value, 1, 0.01);
    }

    void one_parallel_count_cannot_show_the_order() {
        const Finding far = found_in(TimedSeries(timed(adding, 5, 14, {1, 8})), 0.8, 256);
        QVERIFY(far.growth.order.empty() && !far.growth.exponent.exists());
        QVERIFY(far.required.low <= 16384 && 16384 <= far.required.high && far.required.high > 10 * far.required.low);
    }

    void a_cliff_is_followed_and_not_smoothed_over() {
        const auto cached = [](double n, double p) { return adding(n, p) * (n / p > 500 ? 3 : 1); };
        const auto subject = TimedSeries(timed(cached, 5, 14, {1, 2, 4, 8})).scalability();
        int followed = 0;
        for (const Performance& run : subject->runs(3)) {
            const Estimate model = subject->predict(run.size, 3).efficiency;
            followed += test::is_close(model.value, run.efficiency.value, 0.05) ? 1 : 0;
            QVERIFY(model.low < 1.02 * run.efficiency.value && run.efficiency.value < 1.02 * model.high);
        }
        // The point at the very edge may pass for a wild one.
        QVERIFY(followed >= 9);
    }

    void a_doubt_names_a_run_that_mostly_brings_the_answer_closer() {
        const Seconds machine = [](double n, double p) { return n / p + 3000 * std::log2(p); };
        const double truth = true_size(machine, 0.8, 8);
        const auto error = [&](const Finding& found) { return std::abs(std::log(found.required.value / truth)); };
        int doubts = 0;
        int closer = 0;
        for (int study = 0; study < 24; ++study) {
            auto timings = timed(noisy(machine, 0.05), 8, 12, {1, 2, 4, 8});
            const Finding before = found_in(TimedSeries(timings), 0.8, 8);
            if (before.verdict != Finding::Verdict::cannot_tell_yet) continue;
            const double size = before.next_run.value_or(NextRun{}).size;
            QVERIFY(size > 4096);
            for (const double p : {1, 8}) timings.push_back({size, p, {1, machine(size, p)}});
            ++doubts;
            closer += error(found_in(TimedSeries(timings), 0.8, 8)) < error(before) ? 1 : 0;
        }
        QVERIFY2(doubts > 12 && closer > 0.6 * doubts, fmt::format("{} of {}", closer, doubts).c_str());
    }

    void intervals_cover_on_machines_that_follow_no_law() {
        std::map<std::string, int> covered;
        constexpr int trials = 15;
        for (const Seconds& machine : lawless_machines) {
            for (int trial = 0; trial < trials; ++trial) {
                const TimedSeries series(timed(noisy(machine, 0.03), 5, 13, {1, 2, 4, 8, 16}));
                for (const double p : {8, 64}) {
                    const auto subject = series.scalability({.counts = {p}});
                    const RequiredSize size = subject->required_size_on(0.6, subject->nearest_machine(p));
                    const double truth = true_size(machine, 0.6, p);
                    covered["size on " + std::to_string(p)] += size.low <= truth && truth <= size.high ? 1 : 0;
                    const Estimate time = series.model().predict(std::array{3000.0, p});
                    const double again = noisy(machine, 0.03)(3000, p);
                    covered["time on " + std::to_string(p)] += time.low <= again && again <= time.high ? 1 : 0;
                }
                QVERIFY(found_in(series, 0.6, 16).growth.order.empty());
            }
        }
        for (const auto& [what, count] : covered)
            QVERIFY2(count >= 51, qPrintable(QString("%1: %2 of 60").arg(what.c_str()).arg(count)));
    }

    void the_unit_of_time_changes_nothing() {
        auto timings = timed(noisy(adding, 0.03), 5, 12, {1, 2, 4, 8});
        const RequiredSize plain = found_in(TimedSeries(timings), 0.7, 16).required;
        for (Timing& timing : timings) timing.time.median *= 0x1p-30;
        VERIFY_CLOSE(found_in(TimedSeries(timings), 0.7, 16).required.value, plain.value, 0.03);
    }

    /// T = n/p + 100·(p − 1) holds 80% while p·(p − 1) ≤ n/400, and is least at p = √(n/100).
    void the_most_processors_are_found_for_a_size() {
        const auto file =
            saved(timed([](double n, double p) { return n / p + 100 * (p - 1); }, 12, 19, {1, 2, 4, 8, 16, 32, 64}));
        const Table table = answer(ScaleQuery{.file = file, .efficiency = "0.8", .n = "90000"}).table;
        QCOMPARE(number_at(table, 0, "p"), 15.0);
        VERIFY_CLOSE(number_at(table, 0, "fastest_p"), 30, 0.07);
        VERIFY_CLOSE(number_at(table, 0, "core_hours"), 15 * 7400 / 3600.0, 2e-3);
        QCOMPARE(number_at(answer(ScaleQuery{.file = file, .efficiency = "0.8", .p = "4,12,24", .n = "90000"}).table, 0,
                           "p"),
                 12.0);
        const Table values = answer(ScaleQuery{.file = file, .p = "30", .n = "90000"}).table;
        VERIFY_CLOSE(number_at(values, 0, "seconds"), 5900, 2e-3);
        VERIFY_CLOSE(number_at(values, 0, "efficiency"), 3000.0 / 5900, 2e-3);
    }

    void each_kind_of_an_ffts_size_gets_its_answer() {
        auto timings = timed(adding, 8, 12, {1, 2, 4});
        for (const double n : {1009, 2003, 4001}) {
            for (const double p : {2, 4}) timings.push_back({n, p, {1, 5 * adding(n, p)}});
        }
        const auto file = saved(timings, "my-fft");
        const Table table = answer(ScaleQuery{.file = file, .efficiency = "0.9", .p = "4"}).table;
        QCOMPARE(select_columns(table, {"baseline_p"}).rows, (std::vector<std::vector<Cell>>{{1}, {2}}));
        VERIFY_REFUSED(answer(ScaleQuery{.file = file, .n = "1000"}), "products of 2, 3, 5 and 7");
    }

    void weak_scaling_never_guesses_the_work() {
        const auto weak = [&](double start_up) {
            std::vector<Timing> timings;
            for (const double n : {100, 200, 400, 800}) {
                for (const double side : {1, 2})
                    timings.push_back({n * side, side * side, {1, start_up + n * n * (side > 1 ? 1.25 : 1)}});
            }
            return ScaleQuery{.file = saved(timings), .weak = true};
        };
        VERIFY_CLOSE(number_at(answer(weak(0)).table, 7, "efficiency"), 0.8, 1e-6);
        VERIFY_REFUSED(answer(weak(1e5)), "--work");
    }

    void a_timing_that_every_pass_confirms_is_not_wild() {
        const Seconds machine = [](double n, double p) { return n / p + (n < 64 ? 7 : 2) * (p - 1); };
        std::vector<double> predicted;
        int with_wild = 0;
        for (int study = 0; study < 15; ++study) {
            const TimingModel model(swept(std::vector(5, noisy(machine, 0.005))));
            with_wild += model.wild_timings().empty() ? 0 : 1;
            predicted.push_back(model.predict(std::array{32.0, 2.0}).value);
        }
        QCOMPARE_LE(with_wild, 4);
        // Taken for wild, it would be predicted as 18, and not 23.
        VERIFY_CLOSE(median(predicted), machine(32, 2), 0.05);
    }

    /// With two passes of five 1.3 times slower, the middle one of the 15 means of pairs is √1.3.
    void the_model_follows_the_measured_ratio_where_passes_differ() {
        const Seconds usual = [](double n, double p) { return n / p + 10 * (p - 1); };
        const Seconds slow = [&](double n, double p) { return usual(n, p) * (p > 1 ? 1.3 : 1); };
        const TimingModel model(swept({slow, usual, slow, usual, usual}));
        VERIFY_CLOSE(model.predict(std::array{512.0, 2.0}).value, usual(512, 2) * std::sqrt(1.3), 0.03);
    }

    /// In three passes of ten, starting the second thread costs more, at every size. The truth is the usual state's.
    void intervals_cover_on_a_machine_whose_passes_differ() {
        const auto machine = [](double start) { return [=](double n, double p) { return n / p + start * (p - 1); }; };
        const double truth = true_size(machine(10), 0.8, 2);
        constexpr int studies = 30;
        int covered = 0;
        for (int study = 0; study < studies; ++study) {
            std::vector<Seconds> passes(5);
            for (Seconds& pass : passes)
                pass = noisy(machine(std::bernoulli_distribution(0.3)(random_) ? 25 : 10), 0.01);
            const Estimate size = found_in(TimedSeries(swept(passes)), 0.8, 2).required;
            covered += size.low <= truth && truth <= size.high ? 1 : 0;
        }
        QVERIFY2(covered >= 0.9 * studies, std::to_string(covered).c_str());
    }
};

QTEST_APPLESS_MAIN(TestTimingModel)
#include "test_timing_model.moc"
