#include <numeric>

#include <rapidcheck.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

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
