#include <fstream>
#include <random>

#include "core/base/time_ratio.hpp"
#include "core/query/compare.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

class TestCompare : public QObject {
    Q_OBJECT

    test::Folder folder_;
    std::mt19937 random_{19};

    std::vector<double> noisy(double seconds, std::size_t count, double spread) {
        std::vector<double> times(count);
        for (double& time : times) time = seconds * std::lognormal_distribution<>(0, spread)(random_);
        return times;
    }

    /// Fifty sizes, of which the last takes `factor` times as long as it should.
    std::string saved(const std::string& name, double factor, std::size_t runs = 8) {
        std::ofstream file(folder_ / name);
        file << "n,p,seconds\n";
        for (int n = 1; n <= 50; ++n) {
            for (const double time : noisy(n == 50 ? n * factor : n, runs, 0.02)) file << n << ",1," << time << "\n";
        }
        return folder_ / name;
    }

private slots:
    void the_interval_covers_the_true_ratio() {
        for (const std::size_t runs : {3, 5, 20}) {
            int covered = 0;
            for (int trial = 0; trial < 1000; ++trial) {
                const TimeRatio ratio(noisy(2, runs, 0.02), noisy(3, runs + 2, 0.08));
                covered += ratio.bound(0.025) < 1.5 && 1.5 < ratio.bound(0.975) ? 1 : 0;
            }
            QVERIFY2(covered >= 935 && covered <= 995, qPrintable(QString::number(covered)));
        }
    }

    void the_interval_covers_for_any_shape_of_noise() {
        const std::vector<std::function<double()>> shapes{
            [&] { return noisy(random_() % 2 == 0 ? 1 : 1.4, 1, 0.005).front(); },
            [&] { return noisy(random_() % 8 == 0 ? 20 : 1, 1, 0.01).front(); },
            [&] { return 1 + std::exponential_distribution<>(5)(random_); }};
        for (const auto& shape : shapes) {
            for (const std::size_t runs : {3, 5, 20}) {
                int covered = 0;
                for (int trial = 0; trial < 500; ++trial) {
                    std::vector<double> before(runs);
                    std::vector<double> after(runs);
                    std::ranges::generate(before, shape);
                    std::ranges::generate(after, [&] { return 1.5 * shape(); });
                    const TimeRatio ratio(before, after);
                    covered += ratio.bound(0.025) < 1.5 && 1.5 < ratio.bound(0.975) ? 1 : 0;
                }
                QVERIFY2(covered >= 465, qPrintable(QString("%1 with %2 runs").arg(covered).arg(runs)));
            }
        }
    }

    void one_slower_point_fails_and_noise_does_not() {
        const std::string before = saved("before.csv", 1);
        QCOMPARE(answer(CompareQuery{before, saved("same.csv", 1), {}, 0}).ending, Answer::Ending::done);
        const Answer slower = answer(CompareQuery{before, saved("slower.csv", 1.3), {}, 0.1});
        QCOMPARE(slower.ending, Answer::Ending::failed);
        QCOMPARE(select_columns(slower.table, {"n", "verdict"}).rows.back(), (std::vector<Cell>{50, "slower"}));
        QCOMPARE(answer(CompareQuery{before, folder_ / "slower.csv", {}, 0.5}).ending, Answer::Ending::done);
    }

    void single_runs_give_no_verdict() {
        const CompareQuery query{saved("a.csv", 1, 1), saved("b.csv", 2, 1)};
        QCOMPARE(select_columns(answer(query).table, {"low", "verdict"}).rows.back(),
                 (std::vector<Cell>{{}, "unclear"}));
        VERIFY_REFUSED(answer(CompareQuery{query.before, query.after, {}, 0.05}), "three runs");
    }

    void two_systems_of_a_study_are_compared() {
        std::ofstream(folder_ / "both.csv") << "system,p,seconds\ngcc,1,8\nclang,1,6\n";
        const Table table = answer(CompareQuery{"gcc", "clang", {folder_ / "both.csv"}}).table;
        QCOMPARE(number_in(table.rows.at(0).at(table.column("ratio"))).value_or(0), 0.75);
    }
};

QTEST_APPLESS_MAIN(TestCompare)
#include "test_compare.moc"
