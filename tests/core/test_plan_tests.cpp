// A table's reading against its own numbers: it is read rightly or asked about, and never wrongly.
#include <fstream>
#include <random>

#include <fmt/format.h>

#include "core/import/formats/formats.hpp"
#include "core/query/scale.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

using Numbers = std::vector<double>;

/// Sorted, and to three decimals.
Numbers rounded(const Table& table, const std::string& name) {
    Numbers values;
    for (const auto& row : table.rows) {
        if (const auto value = number_in(row[table.column(name)])) values.push_back(std::round(1000 * *value) / 1000);
    }
    std::ranges::sort(values);
    return values;
}

/// A table of a known speedup, as someone might have written it.
struct RandomTable {
    explicit RandomTable(std::mt19937& random) : random_(random) {
        const double serial = 0.02 + 0.01 * static_cast<double>(random() % 15);
        const Numbers sizes = chance(2) ? Numbers{4096} : Numbers{4096, 16384};
        const int repeats = chance(3) ? 3 : 1;
        const int per_rank = chance(4) ? 3 : 1;
        const bool is_rate = chance(4);
        const bool is_share = chance(5);
        const bool has_steps = !is_rate && chance(6);
        const auto time = [=](double n, double p) { return 0.0137 * n * (serial + (1 - serial) / p); };
        add(is_share ? Names{"size", "local size", "n per rank"} : Names{"n", "Problem size", "cells", "Groesse"},
            [=](const Row& row) { return is_share ? row.n / row.p : row.n; });
        add({"p", "MPI ranks", "nprocs", "workers", "Kerne"}, &Row::p);
        if (per_rank > 1) {
            add({"threads per rank", "omp"}, [=](const Row&) { return per_rank; });
            add({"cores", "total cpus"}, [=](const Row& row) { return per_rank * row.p; });
        }
        const auto steps = [](const Row& row) { return 10 * row.run + 5 * std::log2(row.p); };
        if (has_steps) add({"steps", "iteration_count", "passes"}, steps);
        add(is_rate ? Names{"GFLOP/s", "throughput", "score"}
                    : Names{"seconds", "Time (ms)", "wall", "Dauer", "solve_s"},
            [=](const Row& row) {
                return is_rate ? row.n / time(row.n, row.p) : time(row.n, row.p) * (has_steps ? steps(row) : 1);
            });
        const auto speedup = [=](const Row& row) { return time(row.n, 1) / time(row.n, row.p); };
        if (chance(3)) add({"speedup", "S(p)", "Beschleunigung"}, speedup);
        if (chance(4)) add({"efficiency", "E(p)", "Auslastung"}, [=](const Row& row) { return speedup(row) / row.p; });
        if (chance(4)) add({"memory", "peak GB"}, [](const Row& row) { return 1.37 + 0.113 * row.p; });
        if (repeats > 1) add({"run", "trial"}, &Row::run);
        std::ranges::shuffle(columns_, random);

        const std::string separator = pick({",", ";", "\t", " | "});
        text = chance(3) ? "Results of the solver\n\n" : "";
        const auto write = [&](const auto& cell) {
            Names cells;
            std::ranges::transform(columns_, std::back_inserter(cells), cell);
            text += join(cells, separator) + "\n";
        };
        write([](const Column& column) { return column.first; });
        for (const double n : sizes) {
            for (const double p : {1, 2, 4, 8}) {
                speedups.push_back(speedup({n, p, 1}));
                for (int run = 1; run <= repeats; ++run)
                    write([&](const Column& column) {
                        return fmt::format("{:.6g}", column.second({n, p, 1.0 * run}));
                    });
            }
        }
        std::ranges::sort(speedups);
    }

    std::string text;
    Numbers speedups;

private:
    struct Row {
        double n, p, run;
    };
    using Column = std::pair<std::string, std::function<double(const Row&)>>;

    bool chance(unsigned one_in) { return random_() % one_in == 0; }
    std::string pick(const Names& names) { return names[random_() % names.size()]; }
    void add(const Names& headings, std::function<double(const Row&)> value) {
        columns_.emplace_back(pick(headings), std::move(value));
    }

    std::mt19937& random_;
    std::vector<Column> columns_;
};

}  // namespace

class TestPlanTests : public QObject {
    Q_OBJECT
    Folder folder_;

    Table scaled(const std::string& text, const TableOptions& options = {}, const char* weak_work = nullptr) {
        std::ofstream(folder_ / "t.csv") << text;
        return answer(ScaleQuery{.file = {folder_ / "t.csv", {}, options},
                                 .weak = weak_work != nullptr,
                                 .work = weak_work != nullptr ? weak_work : ""})
            .table;
    }
    Numbers speedups(const std::string& text, const TableOptions& options = {}) {
        return rounded(scaled(text, options), "speedup");
    }
    static std::vector<TableOptions> offered(const std::string& text) {
        return plan_import(parse_table(text, "t"), {}).readings;
    }

private slots:
    void random_tables_are_read_rightly_or_asked_about() {
        std::mt19937 random(31);
        int read = 0;
        Names misread;
        for (int trial = 0; trial < 400; ++trial) {
            const RandomTable table(random);
            Numbers found;
            if (!refusal([&] { found = speedups(table.text); }).empty() && found.empty()) continue;
            ++read;
            if (!std::ranges::equal(found, table.speedups, [](double a, double b) { return is_close(a, b, 0.002); }))
                misread.push_back(table.text.substr(0, 200));
        }
        QVERIFY2(misread.empty(), join(misread, "\n\n").c_str());
        QVERIFY2(read > 160, qPrintable(QString::number(read)));
    }

    void every_offered_reading_runs_and_one_is_right() {
        const std::string text = "ranks,threads,passes,seconds\n1,1,10,600\n2,1,20,800\n2,2,30,720\n4,2,40,600\n";
        std::vector<Numbers> all;
        for (const TableOptions& reading : offered(text))
            all.push_back(reading.is_weak ? Numbers{} : speedups(text, reading));
        QVERIFY(std::ranges::count(all, Numbers{1, 1.5, 2.5, 4}) > 0);
    }

    void one_question_names_every_column_in_doubt() {
        const std::string text = "p,steps,build,cpu_s,gpu_s\n1,10,a,80,40\n2,20,b,100,60\n4,40,c,100,70\n";
        QCOMPARE(plan_import(parse_table(text, "t"), {}).doubtful, (Columns{1, 2, 3, 4}));
    }

    void the_files_own_speedup_chooses_the_time() {
        const Table table = scaled("threads,Aufbau,Lauf,Faktor\n1,3.11,12.6,1\n2,2.07,7.0,1.8\n4,1.93,4.2,3.0\n");
        QCOMPARE(rounded(table, "speedup"), (Numbers{1, 1.8, 3}));
        QCOMPARE(speedups("p,setup_s,solve_s,speedup\n1,4,90,1\n2,3,50,1.8\n4,2,30,3\n"), (Numbers{1, 1.8, 3}));
        VERIFY_REFUSED(speedups("p,seconds,speedup\n1,90,1\n2,50,1.2\n4,30,1.7\n"), "'speedup'");
        VERIFY_REFUSED(speedups("p,seconds,efficiency\n1,90,1\n2,100,0.9\n4,120,0.75\n"), "--weak");
    }

    void the_files_own_efficiency_chooses_the_processors() {
        QCOMPARE(rounded(scaled("ranks,threads,seconds,efficiency\n1,1,80,100%\n2,2,25,80%\n4,4,10,50%\n"), "p"),
                 (Numbers{1, 4, 16}));
    }

    void a_total_is_never_multiplied_by_its_factor() {
        QCOMPARE(rounded(scaled("ranks,threads,cores,seconds\n1,4,4,80\n2,4,8,50\n4,4,16,32\n"), "p"),
                 (Numbers{4, 8, 16}));
        for (const TableOptions& reading : offered("ranks,cores,seconds\n1,4,80\n2,8,50\n4,16,32\n"))
            QVERIFY(reading.procs.find('*') == std::string::npos);
    }

    void an_unphysical_curve_is_a_question_only_beside_an_ordinary_one() {
        QCOMPARE(offered("nodes,threads,seconds\n1,1,64\n2,2,17\n8,8,1.1\n").at(0).procs, "nodes*threads");
        QCOMPARE(offered("nodes,images/s\n1,400\n2,390\n4,370\n").at(0).rate, "images/s*nodes");
        QCOMPARE(speedups("p,seconds\n1,10\n2,20\n4,40\n"), (Numbers{0.25, 0.5, 1}));
    }

    void a_rate_counts_its_work_once() {
        QCOMPARE(rounded(scaled("gpus,n,tokens/s\n1,8,100\n4,32,360\n", {}, "n"), "efficiency"), (Numbers{0.9, 1}));
        QCOMPARE(rounded(scaled("gpus,n,steps/s\n1,8,100\n4,32,90\n", {}, "n"), "efficiency"), (Numbers{0.9, 1}));
        QCOMPARE(speedups("cores,MLUP/s per core\n1,10\n4,8\n"), (Numbers{1, 3.2}));
    }

    void statuses_and_warm_ups_are_taken_whole() {
        QCOMPARE(speedups("p,status,seconds\n1,No errors,6\n2,no errors,4\n4,CANCELLED by 7,1\n"), (Numbers{1, 1.5}));
        const std::string text = "p,status,seconds\n1,ok,6\n2,ok,4\n4,stalled,0.1\n";
        QCOMPARE(speedups(text, offered(text).at(0)), (Numbers{1, 1.5}));
        QCOMPARE(speedups("p,warmup,seconds\n1,1,6\n2,1,4\n"), (Numbers{1, 1.5}));
    }

    void a_cold_first_run_is_still_a_repeat() {
        QCOMPARE(speedups("p,run,seconds\n1,1,30\n1,2,9\n1,3,9\n2,1,20\n2,2,5\n2,3,5\n"), (Numbers{1, 1.8}));
    }

    void other_layouts_give_the_same_speedup_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("device lists") << QByteArray("gpu ids,seconds\n0,8\n\"0,1\",5\n0-3,2.5\n");
        QTest::newRow("boxes") << QByteArray(
            "╔═══╦══════╗\n║ p ║ time ║\n╠═══╬══════╣\n║ 1 ║ 8 ║\n║ 2 ║ 5 ║\n║ 4 ║ 2.5 ║\n╚═══╩══════╝\n");
        QTest::newRow("errors") << QByteArray("p,time,speedup\n1,8.0 ± 0.5,1.0x\n2,5.0+/-0.1,1.6x\n4,2.5 ± 0.1,3.2×\n");
        QTest::newRow("errors between spaces") << QByteArray("p time\n1 8.0 ± 0.5\n2 5.0 ± 0.1\n4 2.5 ± 0.1\n");
        QTest::newRow("notes") << QByteArray("p,time,,best,2.5\n1,8\n2,5,,mean,5.2\n4,2.5\n,,,by,me\n");
        QTest::newRow("note on a row") << QByteArray("p,time\n1,8\n2,5\n4,2.5,best so far\n");
        QTest::newRow("real headings") << QByteArray("size,1.0,2.0,4.0\n100,8,5,2.5\n");
        QTest::newRow("daemons") << QByteArray(
            "JobID|JobName|NNodes|Elapsed\n1|a|512|08:00\n2|a|1K|05:00\n2.0|orted|7|01:00\n2.1|orted|7|04:00\n3|a|2K|"
            "02:30\n");
        QTest::newRow("short IDs") << QByteArray(
            "JobID|JobName|NNodes|Elapsed\n9999_1+|a|1|08:00\n9999_1+|batch|1|08:30\n9999_2+|a|2|05:00\n9999_2.b+|"
            "batch|1|05:30\n9999_3+|a|4|02:30\n");
        QTest::newRow("steps and jobs") << QByteArray(
            "JobID|NCPUS|Elapsed\n1|1|08:00\n2|4|09:00\n2.0|2|05:00\n2.1|4|02:30\n");
        QTest::newRow("error column") << QByteArray("p,time,error\n1,8,\n2,5,\n4,2.5,\n8,0.1,CUDA out of memory\n");
        QTest::newRow("remark") << QByteArray("p,time,comment\n1,8,\n2,5,\n4,2.5,\n4,0.1,crashed\n");
        QTest::newRow("wide rates") << QByteArray(
            "model,1 GPU (img/s),2 GPUs (img/s),4 GPUs (img/s)\nsmall,100,160,320\n");
        QTest::newRow("for each node") << QByteArray("nodes,gpus_per_node,tokens/s/GPU\n1,4,100\n1,8,80\n2,8,80\n");
        QTest::newRow("textbook") << QByteArray("p,T(p),S(p),E(p)\n1,8,1,1\n2,5,1.6,0.8\n4,2.5,3.2,0.8\n");
        QTest::newRow("German") << QByteArray(
            "Prozesse;Laufzeit [s];Beschleunigung;Effizienz\n1;8;1;1\n2;5;1,6;0,8\n4;2,5;3,2;0,8\n");
        QTest::newRow("xlsx") << read_file(SOURCE_FOLDER "/tests/data/sheets.xlsx");
        QTest::newRow("ods") << read_file(SOURCE_FOLDER "/tests/data/sheets.ods");
    }

    void other_layouts_give_the_same_speedup() {
        QFETCH(const QByteArray, text);
        QCOMPARE(speedups(text.toStdString(), {.sheet = "Solver"}), (Numbers{1, 1.6, 3.2}));
    }

    void columns_go_by_number_without_a_header() {
        const std::string text = "1 8\n2 5\n4 2.5\n";
        QCOMPARE(speedups(text, {.procs = "1", .time = "2"}), (Numbers{1, 1.6, 3.2}));
        QCOMPARE(speedups(text, offered(text).at(0)), (Numbers{1, 1.6, 3.2}));
    }

    void imb_is_read_in_its_other_modes() {
        const auto points =
            collect(text_points("# Benchmarking Multi-Uniband\n# ( 2 groups of 4 processes each running simultaneous "
                                ")\n Group #bytes #repetitions Mbytes/sec Msg/sec\n 0 1024 1000 2048.00 2000000\n",
                                "t", {})
                        .points)
                .snapshot.points;
        QCOMPARE(std::tuple(points.at(0).problem.n, points.at(0).setup.count(), points.at(0).time.median),
                 std::tuple(1024, 4, 5e-7));
    }

    void bad_files_name_their_cause() {
        const std::string book = read_file(SOURCE_FOLDER "/tests/data/sheets.xlsx").toStdString();
        VERIFY_REFUSED(speedups(book), "--sheet Solver");
        VERIFY_REFUSED(speedups(book, {.sheet = "9"}), "Notes");
        VERIFY_REFUSED(speedups(book.substr(0, 900)), "damaged");
        // The directory at the end of the archive gives each entry's unpacked size, 22 bytes before its name.
        VERIFY_REFUSED(speedups(std::string(book).replace(book.rfind("xl/styles.xml") - 22, 4, "\xFF\xFF\xFF\x7F")),
                       "larger than the limit");
        VERIFY_REFUSED(speedups("p,time,note\n1,8," + std::string(1 << 20, 'x') + "\n"), "line 2");
        VERIFY_REFUSED(speedups(R"({"benchmarks": [{"runs": []}]})"), "hyperfine");
    }
};

QTEST_APPLESS_MAIN(TestPlanTests)
#include "test_plan_tests.moc"
