#include <fstream>
#include <random>

#include "core/analysis/ranks/link_costs.hpp"
#include "core/analysis/tables/point_dataset.hpp"
#include "core/figure/export_plan.hpp"
#include "core/figure/figure_types.hpp"
#include "core/import/formats/extrap_writer.hpp"
#include "core/import/import.hpp"
#include "core/study/point_table.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

Snapshot imported(const std::string& text, const TableOptions& options = {}) {
    return collect(text_points(text, "file.txt", options).points).snapshot;
}

/// Each has the size 8 and then 16, and at 16 a median of 0.003 s.
const std::vector<std::string> files{
    "n;ranks;run;Time [ms];\r\n8;1;1;1,5;\r\n16;1;1;2,0;\r\n16;1;2;4,0;\r\n",
    "# made by hand\nPARAMETER x\nPOINTS 8 (16)\nMETRIC time\nREGION a #1\nDATA 0.001\nDATA 0.002 0.003 0.009 # slow\n",
    R"({"parameters": ["x"], "measurements": {"a": {"time": [{"point": [8], "values": [1]}, {"point": [16], "values": [0.003]}]}}})",
    R"({"parameters": [{"id": 5, "name": "x"}], "callpaths": [{"id": 9, "name": "a"}], "metrics": [{"id": 2, "name": "time"}],
        "coordinates": [{"id": 4, "parameter_value_pairs": [{"parameter_id": 5, "parameter_value": 16}]},
                        {"id": 3, "parameter_value_pairs": [{"parameter_id": 5, "parameter_value": 8}]}],
        "measurements": [{"callpath_id": 9, "metric_id": 2, "coordinate_id": 3, "value": 1},
                         {"callpath_id": 9, "metric_id": 2, "coordinate_id": 4, "value": 0.003}]})",
    R"({"params": {"x": 8}, "value": 1}

{"params": {"x": 16}, "value": [0.002, 0.004]})",
    R"({"benchmarks": [{"name": "A/8", "error_occurred": true}, {"name": "A/16", "real_time": 2, "time_unit": "ms"},
        {"name": "A/16", "real_time": 4000, "time_unit": "us"}, {"name": "A/16_stddev", "real_time": 1}, {"name": "A_RMS"}]})",
    R"({"results": [{"command": "a 8", "parameters": {"k": "8"}, "times": [1]},
        {"command": "a 16", "parameters": {"k": "16"}, "times": [0.003, 0.0001], "exit_codes": [0, 1]}]})",
    "# OSU MPI Latency Test v5\n# Size  Latency (us)\n8  1000\n16  3000\n",
    R"(; "A GPU", "CC", 6.0
;
;
"library","inplace","complex","precision","nx","ny","nz","success","Time_PlanInit [ms]","Time_Upload [ms]","Time_FFT [ms]","Time_Download [ms]"
"CuFFT","Inplace","Real","float",4,2,0,"no room, at all",1,1,1,1
"CuFFT","Inplace","Real","float",4,4,0,"Warmup",9,9,9,9
"CuFFT","Inplace","Real","float",4,4,0,"Success",7,0.5,2,0.5
)"};

}  // namespace

class TestImport : public QObject {
    Q_OBJECT

private slots:
    void every_format_gives_its_points() {
        for (const std::string& text : files) {
            const auto points = imported(text).points;
            QVERIFY2(points.size() == 2 && points[0].problem.n == 8 && points[1].problem.n == 16, text.c_str());
            QVERIFY2(is_close(points[1].time.median, 0.003, 1e-12) && points[1].origin == Origin::imported,
                     text.c_str());
        }
        QCOMPARE(imported(files[1]).points[0].problem.workload, "a #1");
        const auto gearshifft = imported(files.back()).points;
        QVERIFY(gearshifft[0].status == Status::failed && gearshifft[0].reason == "no room, at all");
        QCOMPARE(gearshifft[1].readings[reading::kernel_seconds], 0.002);
    }

    void a_damaged_file_is_read_or_refused() {
        const std::string letters = "0123456789.,;-e\"'{}[]()#:\n \tx";
        std::mt19937 random(2026);
        int refused = 0;
        for (int turn = 0; turn < 6000; ++turn) {
            std::string text = files[turn % files.size()];
            for (unsigned edits = 1 + random() % 3; edits > 0; --edits)
                text.replace(random() % (text.size() + 1), random() % 4, random() % 3,
                             letters[random() % letters.size()]);
            try {
                const Catalogue catalogue(imported(text));
                for (const Point& point : catalogue.snapshot().points)
                    QVERIFY2(std::isfinite(point.time.median) && point.time.median >= 0, text.c_str());
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 1000 && refused < 5500);
    }

    void what_is_ambiguous_or_too_deep_is_refused() {
        VERIFY_REFUSED(imported("n,T1,T2,T3\n8,1,2,3\n"), "--across");
        VERIFY_REFUSED(imported("PARAMETER x\nPOINTS 1 2\nDATA 1\nREGION b\n"), "line 4");
        VERIFY_REFUSED(imported(std::string(100'000, '[')), "deep");
    }

    void columns_are_filtered_and_multiplied() {
        const auto points =
            imported(
                "nx,ny,ranks,threads,plan,wall\n4,8,2,3,fast,0\n4,8,4,3,slow,7\n4,8,1,1,fast,2\n",
                {.size = "nx*ny", .procs = "ranks*threads", .time_unit = "ms", .where = {"ranks>1"}, .ignore = "plan"})
                .points;
        QCOMPARE(points.size(), 2U);
        QVERIFY(points[0].status == Status::ok && !points[0].usable() && !points[0].note.empty());
        QCOMPARE(std::tuple(points[1].problem.n, points[1].setup.count(), points[1].time.median),
                 std::tuple(32, 12, 0.007));
    }

    void rows_without_a_size_are_not_pooled() {
        const auto read = text_points("n,p,time\n100,1,8\n,2,4\n200,1,16\n,2,8\n", "t", {});
        QCOMPARE(collect(read.points).snapshot.points.size(), 2U);
        QVERIFY(read.warnings.at(0).starts_with("left out 2 of 4 rows"));
    }

    void a_count_never_passes_for_a_time() {
        const auto points = imported("PARAMETER p\nPOINTS 2\nMETRIC visits\nDATA 40\n").points;
        QCOMPARE(select_columns(point_table(points), {"seconds", "value"}).rows.at(0), (std::vector<Cell>{{}, 40.0}));
    }

    void our_own_table_comes_back_as_our_points() {
        const Point ours = lab_snapshot().points.at(1);
        const Point back = imported(to_csv(point_table({&ours, 1}))).points.at(0);
        QVERIFY(back.problem == ours.problem && back.setup == ours.setup && back.time.median == ours.time.median);
    }

    void a_study_takes_a_file_once_and_draws_it() {
        const Folder folder;
        std::ofstream(folder / "t.csv") << "n,1,2,4\n100,8,5,4\n200,16,9,6\n400,32,17,10\n";
        Study study = Study::open_or_create(folder / "s");
        const auto add = [&] {
            return import_files({folder / "t.csv"}, {}, [&]() -> Study& { return study; }).at(0).points;
        };
        QCOMPARE(add(), 9);
        QCOMPARE(add(), 0);
        const Catalogue catalogue(study.snapshot());
        View view;
        view.set(option::subject, "t-times");
        VERIFY_CLOSE(Scene(catalogue, view).subject->at(400, 2).efficiency.value, 0.8, 1e-12);
        std::set<std::string> names;
        for (const ExportItem& item : plan_export(catalogue, view)) names.insert(item.figure.name);
        for (const char* name : {"efficiency-surface", "isoefficiency", "karp-flatt", "what-if", "q-q"})
            QVERIFY2(names.contains(name), name);
    }

    void weak_scaling_needs_sizes_that_grow() {
        const auto drawn = [](const std::string& text, const TableOptions& options = {}, const char* work = "") {
            const Catalogue catalogue(imported(text, options));
            View view;
            view.set(option::subject, "file-times");
            view.set(option::work, work);
            return build_figure(Scene(catalogue, view), "weak-scaling");
        };
        const std::string grown = "n,p,time\n1000000,1,10\n2000376,2,12.5\n4019679,4,20\n";
        QVERIFY(!drawn(grown).why_empty.empty());
        QVERIFY(!drawn("p,time\n1,100\n2,52\n4,28\n").why_empty.empty());
        for (const Figure& figure :
             {drawn(grown, {}, "n"), drawn("p,time\n1,10\n2,12.5\n4,20\n", {.size = "p", .procs = "p"})}) {
            const auto& data = figure.traces.at(0).data;
            QCOMPARE(data.at(1).y.value, 0.8);
            QCOMPARE(data.at(2).y.value, 0.5);
            QCOMPARE(data.at(2).y.origin, Origin::imported);
            QCOMPARE(figure.traces.at(0).style, Trace::Style::joined);
        }
    }

    void extrap_text_is_written() {
        const Dataset table = dataset_of(imported(files[1]), "s");
        QCOMPARE(to_extrap_text(table, {{1}, {2, 3}}, usual_inputs(table), {}),
                 "PARAMETER x\nPOINTS ( 8 )\nPOINTS ( 16 )\n\nREGION a  1\nMETRIC time\nDATA 1\nDATA 2 3\n");
    }

    void osu_lines_may_be_quoted() {
        const auto points = imported("\"# OSU MPI Latency Test\"\n\"# Size Latency (us)\"\n\"8 3\"\n").points;
        QCOMPARE(points.size(), 1U);
        VERIFY_CLOSE(points[0].time.median, 3e-6, 1e-12);
    }

    void osu_results_give_the_link() {
        auto points = imported("# OSU MPI Latency Test\n# Size Latency (us)\n0 2\n8000 3\n16000 4\n").points;
        VERIFY_CLOSE(link_costs(points, "file", Precision::f32).ts, 2e-6, 1e-9);
        VERIFY_CLOSE(link_costs(points, "file", Precision::f32).tw, 1e-9, 1e-9);
        points.push_back(imported("# OSU MPI Bandwidth Test\n# Size Bandwidth (MB/s)\n4096 10000\n").points.at(0));
        VERIFY_CLOSE(link_costs(points, "file", Precision::f64).tw, 1.6e-9, 1e-9);
    }
};

QTEST_APPLESS_MAIN(TestImport)
#include "test_import.moc"
