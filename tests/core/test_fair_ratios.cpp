// Ratios of measured times while the machine drifts, and sweeps that are extended later.
#include <fstream>
#include <random>

#include "core/base/time_ratio.hpp"
#include "core/device/topology.hpp"
#include "core/query/compare.hpp"
#include "core/query/scale.hpp"
#include "tests/support/program_fixture.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestFairRatios : public QObject, ProgramFixture {
    Q_OBJECT

    std::mt19937 random_{28};
    double normal(double deviation) { return std::normal_distribution<>(0, deviation)(random_); }

private slots:
    void init() { folder_ = std::make_unique<Folder>(); }

    void pairs_cover_through_drift_and_any_noise() {
        for (const int visits : {3, 5, 8, 15}) {
            int covered = 0;
            for (int trial = 0; trial < 600; ++trial) {
                VisitTimes before;
                VisitTimes after;
                const auto noise = [&] {
                    return std::exp(normal(0.01)) * (trial % 2 == 0 && random_() % 4 == 0 ? 1.4 : 1);
                };
                double speed = 1;
                for (int moment = 1; moment <= visits; ++moment) {
                    speed *= std::exp(normal(0.2));
                    before.medians[moment] = speed * noise();
                    after.medians[moment] = 1.5 * speed * noise();
                }
                const auto ratio = TimeRatio::of_neighbours(before, after);
                covered += ratio && ratio->bound(0.025) < 1.5 && 1.5 < ratio->bound(0.975) ? 1 : 0;
            }
            QVERIFY2(covered >= 555, qPrintable(QString("%1 of 600 with %2 visits").arg(covered).arg(visits)));
        }
    }

    void separate_sweeps_cover_on_a_machine_that_wanders() {
        std::array<int, 2> covered{};
        for (int trial = 0; trial < 1000; ++trial) {
            // The speed returns slowly to its mean, and a sweep's length lies between the two.
            std::vector<double> times;
            for (double level = 0; times.size() < 15; level = 0.9 * level + normal(0.03))
                times.push_back(std::exp(level + normal(0.01)));
            TimeRatio ratio({times.begin(), times.begin() + 5}, {times.end() - 5, times.end()});
            for (const bool may_drift : {false, true}) {
                ratio.may_drift = may_drift;
                covered.at(may_drift ? 1 : 0) += ratio.bound(0.025) < 1 && 1 < ratio.bound(0.975) ? 1 : 0;
            }
        }
        QVERIFY2(covered[0] < 700 && covered[1] >= 880, qPrintable(QString("%1, %2").arg(covered[0]).arg(covered[1])));
    }

    void points_of_one_size_are_neighbours_in_random_order() {
        VisitSchedule schedule({40, 40, 40}, 0, 0, {{0, 2}, {1}});
        std::map<int, std::string> passes;
        while (const auto point = schedule.next()) {
            passes[schedule.passes()] += "abc"[*point];
            Point visit{.time = {1, 1}};
            schedule.report(visit);
        }
        std::set<std::string> orders;
        for (const auto& pass : passes) orders.insert(pass.second);
        QCOMPARE(orders, (std::set<std::string>{"acb", "cab"}));
    }

    /// Each run takes 2% longer than the one before it, so the last takes over twice as long as the first.
    void one_sweep_tells_two_builds_apart_while_the_machine_slows() {
        RunQuery query = script("echo >> runs; awk -v k={factor} 'END { print \"took\", k * 1.02^NR }' runs");
        query.grid = {.threads = "1", .parameters = {"factor=1,1.1"}};
        query.program.words.pop_back();
        query.sweep.visits = 20;
        answer(query);
        const Table table = answer(CompareQuery{.before = query.study, .vary = "factor=1,1.1"}).table;
        QCOMPARE(cell_at(table, 0, "verdict"), Cell{"slower"});
        QVERIFY(number_at(table, 0, "low") > 1.07 && number_at(table, 0, "high") < 1.13);
        VERIFY_REFUSED(answer(CompareQuery{.before = query.study, .vary = "factor=1,2"}), "it has 1, 1.1");
    }

    void a_point_that_fails_on_the_new_side_fails_the_check() {
        RunQuery query = script("echo >> runs; echo took 1.$(wc -l < runs)1; [ {build} = old -o $1 = 8 ]");
        query.grid = {.n = "8,9", .threads = "1", .parameters = {"build=old,new"}};
        query.sweep.visits = 3;
        answer(query);
        const Answer result =
            answer(CompareQuery{.before = query.study, .fail_if_slower = 10, .vary = "build=old,new"});
        QCOMPARE(cell_at(result.table, 1, "verdict"), Cell{"failed"});
        QCOMPARE(result.ending, Answer::Ending::failed);
    }

    void rounding_shows_in_an_efficiencys_interval() {
        if (core_count() < 2) QSKIP("it needs two cores");
        // 0.0105 s and 0.0055 s, to two decimals.
        RunQuery query = script("echo took 0.01");
        query.grid.threads = "1,2";
        query.sweep.visits = 3;
        answer(query);
        const Table table = answer(ScaleQuery{.file = {query.study}}).table;
        QVERIFY(number_at(table, 1, "efficiency_low") < 0.5 && number_at(table, 1, "efficiency_high") > 0.95);
    }

    void old_points_that_have_moved_are_kept_apart() {
        RunQuery query = script("cat speed");
        const auto extended = [&](const char* sizes, const char* printed) {
            std::ofstream(*folder_ / "speed") << printed;
            query.grid.n = sizes;
            return exact_text(cell_at(answer(query).table, 0, "workload"));
        };
        QCOMPARE(extended("1", "took 1.00"), "sh");
        QCOMPARE(extended("1,2", "took 1.02"), "sh");
        QCOMPARE(extended("1,2,3", "took 2.00"), "sh-2");
        QCOMPARE(extended("4", "took 2.00"), "sh-2");
        for (const Point& point : Study::open(query.study).snapshot().points)
            QCOMPARE(point.time.median > 1.5, point.problem.workload == "sh-2");
    }
};

QTEST_GUILESS_MAIN(TestFairRatios)
#include "test_fair_ratios.moc"
