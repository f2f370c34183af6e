#include <fstream>

#include "core/analysis/tables/table_input.hpp"
#include "core/import/formats/formats.hpp"
#include "core/query/file_series.hpp"
#include "core/study/selection.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

std::vector<Timing> timings_in(const std::string& text, const TableOptions& options = {}) {
    const test::Folder folder;
    std::ofstream(folder / "t.csv") << text;
    Warnings warnings;
    return FileSeries({folder / "t.csv", {}, options}, false, warnings).all.at(0).timed.timings();
}

}  // namespace

class TestTables : public QObject {
    Q_OBJECT

private slots:
    void tables_as_people_save_them_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("clean") << QByteArray("n,p,seconds\n2048,1,0.5\n2048,2,0.25\n");
        QTest::newRow("semicolons") << QByteArray("N;P;Seconds\r\n2048;1;0,5\r\n2048;2;0,25\r\n");
        QTest::newRow("title and gaps") << QByteArray(
            "\xEF\xBB\xBFMy runs,,\n\nn,p,seconds\n2048,1,5E-1\n,,\n2048,2,.25");
        QTest::newRow("tabs and units") << QByteArray("size\tthreads\ttime (ms)\n2048\t1\t500\n2048\t2\t250\n");
        QTest::newRow("row of units") << QByteArray("n,p,time\n,,ms\n2048,1,500\n2048,2,250\n");
        QTest::newRow("row of dashes") << QByteArray("host,n,p,seconds\n,-,-,-\na,2048,1,0.5\na,2048,2,0.25\n");
        QTest::newRow("closing sums") << QByteArray(
            "host,n,p,seconds\na,2048,1,0.5\na,2048,2,0.25\nTotal,4096,3,0.75\nMean:,2048,1.5,0.375\n");
        QTest::newRow("wide") << QByteArray("n;p=1 (ms);p=2 (ms);\n2048;500;250;\n");
        QTest::newRow("wide with numbers") << QByteArray("p,2048,2048\n1,0.5,0.5\n2,0.25,0.25\n");
        QTest::newRow("failed and warm") << QByteArray(
            "n,p,seconds,status\n2048,1,0.5,OK\n2048,2,9,warmup\n2048,2,7,crashed\n2048,2,0.25,ok\n");
        QTest::newRow("markdown") << QByteArray(
            "| n | p | seconds |\n|---|--:|:-|\n| 2048 | 1 | 0.5 |\n| 2048 | 2 | 0.25 |\n");
        QTest::newRow("bold markdown") << QByteArray(
            "|host|**n**|`p`|time|\n|---|---|---|---|\n|a|2048|1|0.5|\n|a|2048|2|**0.25**|\n|**Total**|4096|3|0.75|\n");
        QTest::newRow("wide markdown") << QByteArray("|p|2048|2048|\n|---|---|---|\n|1|0.5|0.5|\n|2|0.25|0.25|\n");
        QTest::newRow("fenced") << QByteArray("```csv\nn,p,seconds\n2048,1,0.5\n2048,2,0.25\n```\n");
        QTest::newRow("boxed") << QByteArray(
            "+--+--+--+\n|n|p|time|\n+==+==+==+\n|2048|1|0.5|\n+--+--+--+\n|2048|2|0.25|\n");
        QTest::newRow("underlined") << QByteArray("   n  p  time\n----  -  ----\n2048  1  0.5\n2048  2  0.25\n");
        QTest::newRow("unit in the title") << QByteArray("Runtime in milliseconds\nn,p,time\n2048,1,500\n2048,2,250\n");
        QTest::newRow("heading over title") << QByteArray("Timer step (us)\nn,p,time/ms\n2048,1,500\n2048,2,250\n");
        QTest::newRow("merged heading") << QByteArray(",Time (ms),\nn,p=1,p=2\n2048,500,250\n");
        QTest::newRow("two merged headings")
            << QByteArray(",Speedup,,Time (ms),\nn,p=1,p=2,p=1,p=2\n2048,1,2,500,250\n");
        QTest::newRow("column of units") << QByteArray("n,p,time,unit\n2048,1,0.5,s\n2048,2,250,ms\n");
        QTest::newRow("units in cells") << QByteArray("n;p;time\n2048;1;0,5 s\n2048;2;250ms\n");
        QTest::newRow("wide with units in cells") << QByteArray("n,p=1,p=2\n2048,0.5 s,250 ms\n");
        QTest::newRow("rate beside the time") << QByteArray("n,p,GFLOP/s,solve (ms)\n2048,1,10,500\n2048,2,20,250\n");
        QTest::newRow("scheduler") << QByteArray(
            "n|p|Elapsed|State|ExitCode\n2048|1|00:00.5|COMPLETED|0:0\n2048|2|00:00.25|COMPLETED|0:0\n2048|4|01:00:00|"
            "TIMEOUT|0:0\n2048|8|00:00:01|COMPLETED|1:0\n");
        QTest::newRow("unit named above") << QByteArray("Unit: ms\nn,p,time\n2048,1,500\n2048,2,250\n");
        QTest::newRow("merged downwards") << QByteArray("n,Time (ms),\n,p=1,p=2\n2048,500,250\n");
        QTest::newRow("wide beside a stage") << QByteArray("n,setup (ms),p=1,p=2\n2048,3,0.5,0.25\n");
        QTest::newRow("job steps") << QByteArray(
            "JobID|n|p|Elapsed\n7|2048|1|00:00.5\n8|2048|2|00:00.25\n8.batch|2048|2|00:09.0\n");
        QTest::newRow("aligned") << QByteArray("# runs\n   n   p  time\n2048   1  0.5\n2048   2  0.25\n");
    }

    void tables_as_people_save_them() {
        QFETCH(QByteArray, text);
        const auto timings = timings_in(text.toStdString());
        QCOMPARE(timings.size(), 2U);
        QCOMPARE(std::tuple(timings[1].size, timings[1].p, timings[1].time.median), std::tuple(2048.0, 2.0, 0.25));
        QCOMPARE(timings[0].origin, Origin::imported);
    }

    void clock_times_and_inner_units_are_read() {
        const auto seconds = [](const std::string& heading, const std::string& cell, const char* unit = "") {
            return timings_in("p," + heading + "\n1," + cell, {.time = heading, .time_unit = unit}).at(0).time.median;
        };
        QCOMPARE(seconds("time", "1:20:05"), 4805.0);
        QCOMPARE(seconds("time", "1-02:00:00"), 93600.0);
        QCOMPARE(seconds("time", "2m0.500s"), 120.5);
        QCOMPARE(seconds("time", "1h 20m"), 4800.0);
        QCOMPARE(seconds("time (mm:ss)", "40:30"), 2430.0);
        QCOMPARE(seconds("time", "40:30", "min"), 145800.0);
        QCOMPARE(seconds("Time (ms) avg", "500"), 0.5);
        QCOMPARE(seconds("time_ms_avg", "500"), 0.5);
        QCOMPARE(seconds("ms/step", "500"), 0.5);
        QCOMPARE(seconds("time_min", "500"), 500.0);
        VERIFY_REFUSED(seconds("time", "40:30"), "mm:ss");
        QCOMPARE(timings_in("p,time\n1,40\n2,20m\n").size(), 1U);
        VERIFY_REFUSED(seconds("ns_solver", "500"), "--time-unit");
        VERIFY_REFUSED(seconds("items_per_sec", "500"), "rate");
    }

    void a_given_unit_fills_gaps_in_a_column_of_units() {
        const std::string text = "p,time,unit\n1,500,ms\n2,250,\n";
        QCOMPARE(timings_in(text, {.time_unit = "ms"}).at(1).time.median, 0.25);
        VERIFY_REFUSED(timings_in(text), "give --time-unit");
        VERIFY_REFUSED(timings_in(text, {.time_unit = "us"}), "another unit in its row");
    }

    void a_serial_column_is_the_baseline() {
        const auto timings = timings_in("n,serial,2 threads,4 threads\n1000,10,5.5,3.25\n");
        QCOMPARE(std::tuple(timings.size(), timings[0].p, timings[0].time.median),
                 std::tuple(std::size_t{3}, 1.0, 10.0));
    }

    void a_second_table_is_a_series_of_its_own() {
        QCOMPARE(timings_in("# Small\np,time\n1,8\n# Large\np,time\n1,80\n").at(0).time.median, 8.0);
    }

    void what_might_be_misread_is_refused() {
        VERIFY_REFUSED(timings_in("time,p,duration (ms)\n10:15:00,1,80\n"), "could each be the time");
        VERIFY_REFUSED(timings_in(",Throughput (GFLOP/s),\nn,p=1,p=2\n9,10,19\n"), "no times");
        VERIFY_REFUSED(timings_in("Speedup\nn,p=1,p=2\n9,1,1.9\n"), "no times");
        VERIFY_REFUSED(timings_in("n,serial,p=2 (ms),p=4 (ms)\n9,16,8,4\n"), "no unit");

        VERIFY_REFUSED(timings_in("Timer step (us)\np,time\n1,2\n"), "--time-unit");
        VERIFY_REFUSED(timings_in("p,time\n1,2\n2,800 ms\n"), "line 2");
        VERIFY_REFUSED(timings_in("p,1M,2M\n1,20,40\n", {.across = "n"}), "in full");
        VERIFY_REFUSED(timings_in("n,256,512,1k\n9,8,4,2\n"), "in full");
        VERIFY_REFUSED(timings_in("n,a2,a4,b2,b4\n9,8,4,2,1\n"), "--time");
    }

    void a_region_called_total_is_kept() {
        QCOMPARE(parse_table("part,p,seconds\nfft,4,1\nsend,4,2\ntotal,4,3\n", "t.csv").lines.size(), 3U);
        QCOMPARE(parse_table("part,p,seconds\ntotal,1,4\ntotal,2,2\ntotal,4,1\n", "t.csv").lines.size(), 3U);
    }

    void bad_tables_name_the_cause() {
        VERIFY_REFUSED(timings_in("n,p,seconds\n8,1,-1\n"), "line 2");
        VERIFY_REFUSED(timings_in("n,p,colour\n8,1,2\n"), "colour");
        VERIFY_REFUSED(timings_in(""), "t.csv");
    }

    void points_are_filtered_and_sorted() {
        const auto points = test::lab_snapshot().points;
        QCOMPARE(select_points(pointers_to(points), parse_filter("CUDA batch >= 2^23")).size(), 2U);
        QCOMPARE(select_points(pointers_to(points), parse_filter("threads=1,2 batch<32")).size(), 2U);
        QCOMPARE(select_points(pointers_to(points), parse_filter("device!=cpu")).size(), 21U);
        VERIFY_REFUSED(select_points(pointers_to(points), parse_filter("size>3")), "size");
        // Threads, falling: the GPU has none, and comes last.
        auto rows = select_points(pointers_to(points), parse_filter("batch=16"));
        const auto columns = point_columns();
        sort_points(rows, *std::ranges::find(columns, "threads", &PointColumn::name), true);
        QCOMPARE(rows, (PointList{&points[2], &points[1], &points[0], &points[3]}));
    }
};

QTEST_APPLESS_MAIN(TestTables)
#include "test_tables.moc"
