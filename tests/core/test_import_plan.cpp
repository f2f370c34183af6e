// The rule by which a table's columns get their roles, and what then becomes of its rows.
#include <fstream>
#include <random>

#include <fmt/format.h>

#include "core/import/formats/formats.hpp"
#include "core/import/import.hpp"
#include "core/query/scale.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

using Numbers = std::vector<double>;

Numbers column_of(const Table& table, const std::string& name) {
    Numbers values;
    for (const auto& row : select_columns(table, {name}).rows) values.push_back(number_in(row.at(0)).value_or(-1));
    return values;
}

std::vector<Point> points_in(const std::string& text, const TableOptions& options = {}) {
    return collect(text_points(text, "t.csv", options).points).snapshot.points;
}

}  // namespace

class TestImportPlan : public QObject {
    Q_OBJECT

    Folder folder_;

    std::string saved(const std::string& name, const std::string& text) {
        std::ofstream(folder_ / name) << text;
        return folder_ / name;
    }

    Table scaled(const std::string& text, const TableOptions& options = {}, const char* work = nullptr) {
        return answer(ScaleQuery{.file = {saved("t.csv", text), {}, options},
                                 .weak = work != nullptr,
                                 .work = work != nullptr ? work : ""})
            .table;
    }

    Numbers speedups(const std::string& text, const TableOptions& options = {}) {
        return column_of(scaled(text, options), "speedup");
    }

private slots:
    void headings_are_known_in_any_spelling() {
        const std::vector<std::pair<Role, Names>> known{
            {Role::processors, {"Number of Threads", "ntasks", "AllocCPUS", "num_procs", "#cores", "MPI ranks"}},
            {Role::time, {"Execution Time", "wallTime", "elapsed_s", "Run time (ms)"}},
            {Role::size, {"Matrix size", "N", "num_particles"}},
            {Role::rate, {"GFLOP/s", "items_per_sec", "Performance (MLUP/s)"}},
            {Role::result, {"Speedup", "Parallel efficiency"}},
            {Role::parameter, {"dt", "time step", "tol"}}};
        for (const auto& [role, headings] : known) {
            for (const std::string& heading : headings) QVERIFY2(meaning_of(heading).role == role, heading.c_str());
        }
    }

    void a_column_that_follows_the_processors_is_a_question() {
        const std::string text = "p,steps,time\n1,10,80\n2,20,100\n4,40,100\n";
        VERIFY_REFUSED(speedups(text), "'steps'");
        QCOMPARE(plan_import(parse_table(text, "t"), {}).doubtful, std::vector<std::size_t>{1});
        QCOMPARE(speedups(text, {.time = "time/steps"}), (Numbers{1, 1.6, 3.2}));
        QCOMPARE(speedups(text, {.ignore = "steps"}), (Numbers{1, 0.8, 0.8}));
        VERIFY_REFUSED(speedups("p,compiler,time\n1,gcc,8\n2,icc,4\n"), "'compiler'");
        VERIFY_REFUSED(speedups("n,p,time\n10,1,8\n20,2,9\n"), "--weak");
        QCOMPARE(speedups("p,time,speedup,stddev\n1,8,1,0.3\n2,5,1.6,0.1\n"), (Numbers{1, 1.6}));
    }

    void a_rate_is_no_time() {
        QCOMPARE(speedups("threads,GFLOP/s\n1,2\n4,8\n"), (Numbers{1, 4}));
        QCOMPARE(speedups("threads,score\n1,2\n4,8\n", {.rate = "score"}), (Numbers{1, 4}));
    }

    void weak_scaling_counts_the_work() {
        const std::string text = "n,p,time\n10,1,3\n20,8,4\n";
        QCOMPARE(column_of(scaled(text, {}, "n^3"), "efficiency"), (Numbers{1, 0.75}));
        VERIFY_REFUSED(scaled(text, {}, ""), "--work");
        QCOMPARE(column_of(scaled("p,time\n1,3\n8,4\n", {}, ""), "efficiency"), (Numbers{1, 0.75}));
    }

    void a_run_is_as_slow_as_its_slowest_rank() {
        QCOMPARE(speedups("p,rank,time\n1,0,8\n2,0,1\n2,1,5\n"), (Numbers{1, 1.6}));
    }

    void a_mean_keeps_its_deviation_and_count() {
        const Point point = points_in("p,mean (ms),stddev (ms),runs\n1,800,50,12\n2,500,20,10\n").at(0);
        QCOMPARE(point.readings[reading::deviation_seconds], 0.05);
        QCOMPARE(point.readings[reading::runs], 12.0);
    }

    void an_odd_row_is_left_out_and_counted() {
        const auto read = text_points("p,time,status\n1,8,converged\n2,OOM,\n4,NaN,\n8,2,converged\n", "t", {});
        QCOMPARE(collect(read.points).snapshot.points.size(), 2U);
        QVERIFY(read.warnings.at(0).starts_with("left out 2 of 4 rows"));
        QCOMPARE(points_in("name,p,time\n#1,1,8\nmedian,1,5\n").size(), 2U);
    }

    void a_time_without_a_unit_is_never_called_seconds() {
        for (const bool has_unit : {false, true}) {
            const auto read =
                text_points("n,p,time\n1,1,8\n1,2,5\n2,1,16\n2,2,9\n", "t", {.time_unit = has_unit ? "s" : ""});
            QCOMPARE(collect(read.points).snapshot.points.at(0).setup.word(setting::time_unit),
                     has_unit ? "" : "unknown");
        }
        Study study = Study::open_or_create(folder_ / "units");
        import_files({saved("a.csv", "p,time\n1,8\n"), saved("b.csv", "p,seconds\n2,5\n")}, {.system = "one"},
                     [&]() -> Study& { return study; });
        QCOMPARE(column_of(answer(ScaleQuery{{folder_ / "units"}}).table, "speedup"), (Numbers{1, 1}));
    }

    void equal_times_from_several_files_all_count_once() {
        std::vector<std::filesystem::path> files;
        for (const int time : {12, 12, 12, 12, 20})
            files.emplace_back(saved(fmt::format("run_{}.csv", files.size()), fmt::format("p,seconds\n1,{}\n", time)));
        Study study = Study::open_or_create(folder_ / "five");
        const auto counted = [&] {
            import_files(files, {}, [&]() -> Study& { return study; });
            const Snapshot all = study.snapshot();
            return std::tuple(all.systems.size(), all.points.at(0).time.count, all.points.at(0).time.median);
        };
        QCOMPARE(counted(), std::tuple(1, 5, 12.0));
        QCOMPARE(counted(), std::tuple(1, 5, 12.0));
        std::ofstream(files.front(), std::ios::app) << "1,12\n";
        QCOMPARE(counted(), std::tuple(1, 6, 12.0));
    }

    void settings_make_series_in_any_order_of_rows_and_columns() {
        std::mt19937 random(18);
        for (int trial = 0; trial < 30; ++trial) {
            std::array<std::size_t, 4> order{0, 1, 2, 3};
            std::ranges::shuffle(order, random);
            const auto line = [&](const Names& cells) {
                return join({cells[order[0]], cells[order[1]], cells[order[2]], cells[order[3]]}, ",");
            };
            Names rows;
            for (const int tile : {16, 48})
                for (const int p : {1, 2, 4})
                    for (const char* run : {"1", "2"})
                        rows.push_back(
                            line({std::to_string(tile), std::to_string(p), run, std::to_string(tile * 4 / p)}));
            std::ranges::shuffle(rows, random);
            QCOMPARE(speedups(line({"tile", "threads", "run", "seconds"}) + "\n" + join(rows, "\n")),
                     (Numbers{1, 2, 4, 1, 2, 4}));
        }
    }

    void old_google_benchmark_divides_by_the_threads() {
        const auto seconds = [](const std::string& context) {
            return points_in(R"({"context": {)" + context + R"(}, "benchmarks": [
                {"name": "a/threads:8", "threads": 8, "real_time": 2, "time_unit": "s"}]})")
                .at(0)
                .time.median;
        };
        QCOMPARE(seconds(""), 16.0);
        QCOMPARE(seconds(R"("library_version": "v1.8.3")"), 16.0);
        QCOMPARE(seconds(R"("library_version": "v1.10.0")"), 2.0);
    }

    void each_benchmark_may_have_its_own_word_for_threads() {
        const auto points = points_in(R"({"benchmarks": [{"name": "a/num_threads:2", "real_time": 1},
                                                         {"name": "b/workers:4", "real_time": 1}]})");
        QCOMPARE(std::pair(points.at(0).setup.count(), points.at(1).setup.count()), std::pair(2, 4));
    }

    void other_programs_are_read_by_their_own_rules() {
        const std::string osu = "# OSU MPI Latency Test v7.3\n# Size Latency (us)\n8 2\n";
        QCOMPARE(points_in(osu + osu).size(), 2U);
        const auto imb = points_in(
            "# Benchmarking Allreduce\n# #processes = 4\n#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n"
            "8 1000 1.0 3.0 2.0\n");
        QCOMPARE(std::tuple(imb.at(0).problem.n, imb.at(0).setup.count(), imb.at(0).time.median),
                 std::tuple(8, 4, 2e-6));
        QCOMPARE(speedups("JobID|AllocCPUS|Elapsed|State\n7|1|00:01:20|COMPLETED\n7.batch|1|00:01:21|COMPLETED\n"
                          "8|2|00:00:50|COMPLETED\n9|4|00:00:03|FAILED\n"),
                 (Numbers{1, 1.6}));
        QCOMPARE(speedups("command,mean,stddev,median,user,system,min,max,parameter_threads\n"
                          "run 1,8,0.1,8,7,0.1,7,9,1\nrun 2,5,0.1,5,9,0.2,4,6,2\n"),
                 (Numbers{1, 1.6}));
        VERIFY_REFUSED(points_in("<html></html>"), "Intel MPI");
    }
};

QTEST_APPLESS_MAIN(TestImportPlan)
#include "test_import_plan.moc"
