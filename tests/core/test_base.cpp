#include <numeric>
#include <random>

#include <rapidcheck.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "core/base/size_kind.hpp"
#include "core/base/table.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

class TestBase : public QObject {
    Q_OBJECT

private slots:
    void lists_expand() {
        using Counts = std::vector<std::int64_t>;
        QCOMPARE(parse_counts("256,1000,2^20", "n"), (Counts{256, 1000, 1048576}));
        QCOMPARE(parse_counts("1:4,2,2^8:2^12:x4", "n"), (Counts{1, 2, 3, 4, 256, 1024, 4096}));
        QCOMPARE(parse_reals("0:10:5", "x"), (std::vector{0.0, 5.0, 10.0}));
    }

    void bad_lists_are_refused() {
        for (const char* list : {"", "0", "-4", "1.5", "8:2", "2:64:x1", "ten", "1:2^40", "2^99", "nan", "1,,2"})
            VERIFY_REFUSED(parse_counts(list, "sizes"), "sizes");
        VERIFY_REFUSED(parse_efficiencies("1"), "efficiency");
    }

    void median_interval_matches_the_sign_test() {
        // Tables of the sign test give the ranks 6 and 15 of 20, and 40 and 61 of 100.
        for (const auto& [count, low, high] : {std::tuple{20, 6.0, 15.0}, {100, 40.0, 61.0}}) {
            std::vector<double> values(count);
            std::iota(values.rbegin(), values.rend(), 1);
            const Summary summary = summarise(values);
            QCOMPARE(summary.median, (count + 1) / 2.0);
            QCOMPARE(std::pair(summary.low, summary.high), std::pair(low, high));
        }
        VERIFY_CLOSE(student_t_95(10), 2.228, 1e-3);
    }

    void too_few_values_have_no_interval() {
        QVERIFY(std::isnan(summarise({1, 2}).low) && std::isnan(summarise({1, 2, 3, 4, 5}).high));
        QVERIFY(std::isnan(summarise_visits({1, 2}).low));
    }

    void intervals_cover_as_often_as_they_say() {
        std::mt19937 random(2026);
        std::lognormal_distribution time(0.0, 0.1);
        const auto draw = [&](int count) {
            std::vector<double> values(count);
            std::ranges::generate(values, [&] { return time(random); });
            return values;
        };
        const auto coverage = [](const std::function<std::pair<Summary, double>()>& trial) {
            double covered = 0;
            for (int i = 0; i < 4000; ++i) {
                const auto [summary, truth] = trial();
                covered += summary.low <= truth && truth <= summary.high ? 1 : 0;
            }
            return covered / 4000;
        };
        for (const int visits : {3, 5, 20})
            VERIFY_CLOSE(coverage([&] { return std::pair(summarise_visits(draw(visits)), median(draw(visits))); }),
                         0.955, 0.02);
        for (const int runs : {6, 9, 40})
            VERIFY_CLOSE(coverage([&] { return std::pair(summarise(draw(runs)), 1.0); }), 0.96, 0.02);
    }

    void the_next_size_of_a_kind_is_the_first_one() {
        QCOMPARE(std::tuple(size_kind(4096), size_kind(1000), size_kind(10007)),
                 std::tuple(SizeKind::power_of_two, SizeKind::smooth, SizeKind::other));
        QVERIFY(rc::check([] {
            const auto kind = *rc::gen::element(SizeKind::power_of_two, SizeKind::smooth, SizeKind::other);
            const int size = *rc::gen::inRange(1, 5000);
            int first = size;
            while (size_kind(first) != kind) ++first;
            RC_ASSERT(next_size(kind, size) == first);
        }));
    }

    void text_stays_text() {
        const Table table{{"name", "value"}, {{"=1+1", -2.5}, {"a,\"b\" 50% & $x_1", Cell{}}}};
        QCOMPARE(to_csv(table), "name,value\n'=1+1,-2.5\n\"a,\"\"b\"\" 50% & $x_1\",\n");
        QVERIFY(to_latex(table).find(R"(50\% \& \$x\_1)") != std::string::npos);
        QCOMPARE(shell_quote("it's $HOME"), R"('it'\''s $HOME')");
        QCOMPARE(slug("../A b/c"), "a-b-c");
    }

    void json_keeps_every_digit() {
        QVERIFY(rc::check([](double value) {
            const auto json = QJsonDocument::fromJson(QByteArray::fromStdString(to_json({{"x"}, {{value}}})));
            RC_ASSERT(json["rows"][0]["x"].toDouble() == value);
        }));
    }
};

QTEST_APPLESS_MAIN(TestBase)
#include "test_base.moc"
