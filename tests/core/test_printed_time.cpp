// Times as programs print them.
#include <random>

#include <fmt/format.h>

#include "core/device/program/output_scan.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

/// The time is NaN if it is refused.
PrintedTime time_in(const std::string& line, const std::string& pattern, const std::string& unit = "") try {
    OutputScan scan({{pattern, "", true}}, unit);
    scan.take(0, "first line 3\n" + line + "\n");
    return scan.time(0, "last");
} catch (const WrongResult&) {
    return {};
}

}  // namespace

class TestPrintedTime : public QObject {
    Q_OBJECT

private slots:
    void the_whole_number_is_read_with_its_unit() {
        for (const auto& [line, pattern, seconds] : std::vector<std::tuple<const char*, const char*, double>>{
                 {"took 850 ms", "took (\\S+) ms", 0.85},
                 {"took 850 µs.", "took (\\d+)", 850e-6},
                 {"took 850 [ms]", "took (\\d+)", 0.85},
                 {"took 1.5 minutes", "took (\\S+)", 90},
                 {"took 1.2e-05", "took ([0-9.]+)", 1.2e-5},
                 {"took 1.2e-05", "took.*(\\d+)", 1.2e-5},
                 {"took 0.45000D-02", "took ([0-9.]+)", 0.0045},
                 {"took 1,5 s", "took ([0-9.]+)", 1.5},
                 {"took 1,234.5 ms", "took (\\d+)", 1.2345},
                 {"took (0.75s), then", "took (\\S+)", 0.75},
                 {"real\t2m5.500s", "([0-9.]+)s$", 125.5},
                 {"took 1h 2m 3s", "took (\\d+)", 3723},
                 {"took 1 min 30 s", "took (\\d+)", 90},
                 {"0:01.50elapsed", "([0-9.]+)elapsed", 1.5},
                 {"2:01.50elapsed", "([0-9.]+)elapsed", 121.5},
                 {"wall 1-02:00:00", "wall (\\d+)", 93600},
                 {"took \x1b[1;36m0.750\x1b[0m s", "took (\\S+) s", 0.75},
                 {"Time (ms): 850", ": (\\S+)", 0.85},
                 {"time_us=850", "=(\\S+)", 850e-6},
                 {"Time in seconds =   12.34", "= +(\\S+)", 12.34},
                 {"rank 1:12.5", "rank 1:(\\S+)", 12.5},
                 {"8,125,3", "^8,(\\d+)", 125},
                 {"solve....15", "solve\\.+(\\d+)", 15},
                 {"mean 1.5 min 1.2 max 1.9", "mean (\\S+)", 1.5},
                 {"t = 1.5 h = 0.01", "t = (\\S+)", 1.5},
                 {"took 2.5 for 3 steps", "took (\\S+)", 2.5}}) {
            const double found = time_in(line, pattern).seconds;
            QVERIFY2(test::is_close(found, seconds, 1e-12), fmt::format("{} gives {}", line, found).c_str());
        }
    }

    void what_is_not_clearly_a_time_is_refused() {
        for (const char* time : {"1,234", "20m", "2:05", "-3", "nan", "1.2.3", "12%", "1.5k", "2 minutes 5 seconds"})
            QVERIFY2(std::isnan(time_in(std::string("took ") + time, "took (\\S+)").seconds), time);
        QVERIFY(std::isnan(time_in("took -3", "took.*(\\d+)").seconds));
        QCOMPARE(time_in("took 3 s", "took (\\S+)", "ms").seconds, 3.0);
        QCOMPARE(time_in("took 2:05", "took (\\S+)", "min").seconds, 7500.0);
    }

    void any_spelling_and_any_pattern_give_the_time_within_its_rounding() {
        std::mt19937 random(28);
        const auto any = [&](const auto& choices) { return choices[random() % choices.size()]; };
        for (int trial = 0; trial < 3000; ++trial) {
            const double value = std::exp(std::uniform_real_distribution<>(0, 9)(random));
            const auto [unit, scale] = any(std::vector<std::pair<const char*, double>>{
                {"", 1}, {"s", 1}, {" sec", 1}, {"ms", 1e-3}, {" usec", 1e-6}});
            const std::string number =
                fmt::format(fmt::runtime(any(std::array{"{:.0f}", "{:.2f}", "{:.2g}", "{:.3E}", "{:9.4f}"})), value);
            const std::string line = "step 7 took " + number + unit + any(std::array{"", ".", ", 5 more", " (ok)"});
            const PrintedTime time =
                time_in(line, any(std::array{"took +(\\S+)", "took +([0-9.]+)", "took +(\\d)", "took +([-+.\\deE]+)"}));
            QVERIFY2(std::abs(time.seconds - value * scale) <= time.rounding_seconds &&
                         time.rounding_seconds <= time.seconds / 2,
                     line.c_str());
        }
    }
};

QTEST_APPLESS_MAIN(TestPrintedTime)
#include "test_printed_time.moc"
