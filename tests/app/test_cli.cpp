#include <fstream>

#include <fmt/format.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include "core/device/child_process.hpp"
#include "core/device/host.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestCli : public QObject {
    Q_OBJECT

    Folder folder_;
    QProcess program_;

    void start(const QString& arguments) {
        program_.setWorkingDirectory(folder_.path());
        program_.start((install_prefix() / "bin/isoscope-cli").c_str(), (arguments + " --format json").split(' '));
    }

    int status(const QString& arguments) {
        start(arguments);
        return program_.waitForFinished(120'000) ? program_.exitCode() : -1;
    }

    QJsonValue rows(const QString& arguments) {
        if (status(arguments) != 0) throw RunError(program_.readAllStandardError().toStdString());
        return QJsonDocument::fromJson(program_.readAllStandardOutput())["rows"];
    }

    QByteArray warnings(const QString& arguments) {
        rows(arguments);
        return program_.readAllStandardError();
    }

private slots:
    void devices_and_measure() {
        QCOMPARE(rows("devices")[0]["status"], "ok");
        const QJsonValue points = rows("measure --workload dft --n 64,2^45 --budget 0.01 --busy-limit 1 --study m");
        QVERIFY(points[0]["seconds"].toDouble() > 0 && points[0]["error"].toDouble() < 1e-5);
        QVERIFY(points[1]["status"] == "skipped" && points[1]["seconds"].isNull());
        QCOMPARE(rows("show m"), points);
    }

    void an_interrupted_sweep_keeps_its_points() {
        for (const bool kills : {false, true}) {
            const std::string name = kills ? "killed" : "interrupted";
            write_study(folder_ / name, {});
            start(QString("measure --workload dft --n 100:2000 --budget 0.02 --busy-limit 1 --study ") + name.c_str());
            QTRY_VERIFY_WITH_TIMEOUT(Study::open(folder_ / name).snapshot().points.size() >= 2, 60'000);
            kills ? program_.kill() : program_.terminate();
            QVERIFY(program_.waitForFinished());
            if (!kills) QCOMPARE(program_.exitCode(), 130);
            QCOMPARE(rows(QString("show ") + name.c_str())[1]["status"], "ok");
        }
    }

    void mpp() {
        const QJsonValue row =
            rows("mpp --algorithm binary-exchange --topology hypercube --tc 2 --ts 25 --tw 4 --p 16 --n 1024")[0];
        VERIFY_CLOSE(row["seconds"].toDouble(), 2404, 1e-12);
        QCOMPARE(status("mpp --algorithm transpose --topology mesh --tc 2 --ts 25 --tw 4 --p 16 --n 1024"), 2);
    }

    void scale_and_fit() {
        std::ofstream(folder_ / "t.csv") << "n,p,seconds\n10,1,21\n10,4,7\n20,1,41\n30,1,61\n40,1,81\n50,1,101\n";
        std::ofstream(folder_ / "new.csv") << "n\n100\n";
        const QJsonValue run = rows("scale t.csv")[1];
        VERIFY_CLOSE(run["efficiency"].toDouble(), 0.75, 1e-12);
        VERIFY_CLOSE(run["karp_flatt"].toDouble(), 1.0 / 9, 1e-12);
        const QJsonValue predicted = rows("fit t.csv --where p=1 --target seconds --inputs n --predict new.csv")[0];
        VERIFY_CLOSE(predicted["predicted"].toDouble(), 201, 1e-6);
        QCOMPARE(predicted["extrapolated"], true);
    }

    void a_time_unit_is_honoured_or_refused() {
        std::ofstream(folder_ / "e.txt") << "PARAMETER p\nPOINTS 1 2\nREGION r\nMETRIC time\nDATA 8\nDATA 5\n"
                                            "METRIC visits\nDATA 3\nDATA 3\n";
        VERIFY_CLOSE(rows("scale e.txt --time-unit ms --where metric=time")[0]["seconds"].toDouble(), 0.008, 1e-12);
        QCOMPARE(rows("show e.txt --time-unit ms --where quantity=visits")[0]["value"].toDouble(), 3);
        std::ofstream(folder_ / "h.json") << R"({"results": [{"command": "a", "times": [2], "exit_codes": [0]}]})";
        QCOMPARE(rows("show h.json")[0]["seconds"].toDouble(), 2);
        QCOMPARE(status("import h.json --study h --time-unit ms"), 2);
        write_study(folder_ / "timed", lab_snapshot());
        QCOMPARE(status("scale timed --time-unit ms"), 2);
        std::ofstream(folder_ / "m.csv") << "n,time\n1,500\n2,1 s\n3,1500\n4,2 s\n5,2500\n";
        std::ofstream(folder_ / "asked.csv") << "n\n6\n";
        QCOMPARE(status("fit m.csv"), 2);
        VERIFY_CLOSE(rows("fit m.csv --time-unit ms --predict asked.csv")[0]["predicted"].toDouble(), 3, 1e-6);
    }

    void a_prediction_finds_its_group_in_another_spelling() {
        std::ofstream(folder_ / "g.csv") << "host,n,seconds\nA,1,2\nA,2,4\nA,3,6\nA,4,8\nB,1,3\nB,2,6\nB,3,9\nB,4,12\n";
        std::ofstream(folder_ / "asked.csv") << "host,n\nb,5\nc,5\n";
        const QJsonValue predicted = rows("fit g.csv --by host --inputs n --predict asked.csv");
        VERIFY_CLOSE(predicted[0]["predicted"].toDouble(), 15, 1e-6);
        QVERIFY(predicted[1]["predicted"].isNull());
    }

    void two_solvers_are_no_repeats() {
        std::ofstream(folder_ / "s.csv")
            << "n,p,solver,try,seconds\n8,1,cg,1,4\n8,1,amg,1,8\n8,2,cg,1,2\n8,2,amg,1,8\n";
        const QJsonArray both = rows("scale s.csv").toArray();
        QCOMPARE(both.size(), 4);
        for (const QJsonValue row : both)
            QCOMPARE(row["speedup"].toDouble(), row["solver"] == "cg" ? row["p"].toDouble() : 1);
        QCOMPARE(rows("scale s.csv --where solver=cg")[1]["speedup"].toDouble(), 2);
        QCOMPARE(rows("import s.csv --parameters none --study pooled")[0]["points_added"].toInt(), 2);
    }

    void columns_that_may_be_settings_are_never_pooled_in_silence() {
        std::ofstream(folder_ / "phase.csv") << "p,phase,time\n1,warmup,9\n1,io,5\n1,solve,100\n2,io,5\n2,solve,50\n";
        QCOMPARE(rows("scale phase.csv").toArray().size(), 4);
        QCOMPARE(rows("scale phase.csv --where phase=solve")[1]["speedup"].toDouble(), 2);
        std::ofstream(folder_ / "dt.csv") << "n,p,dt,time\n8,1,0.1,8\n8,1,0.01,80\n8,2,0.1,4\n8,2,0.01,40\n8,4,0.1,2\n";
        QCOMPARE(rows("scale dt.csv").toArray().size(), 5);
        std::ofstream(folder_ / "rows.csv") << "part,p,time\nmin,1,2\nmax,1,3\nmedian,1,9\n";
        QCOMPARE(rows("show rows.csv").toArray().size(), 3);
    }

    void the_printed_plan_can_be_pasted_back() {
        std::ofstream(folder_ / "plan.csv") << "cells,ntasks,tol,rep,wall_ms\n8,1,3,1,80\n8,2,3,1,50\n8,1,6,1,90\n";
        QCOMPARE(status("scale plan.csv"), 0);
        const QJsonDocument guessed = QJsonDocument::fromJson(program_.readAllStandardOutput());
        const QString plan = guessed["columns"].toString();
        QCOMPARE(plan, "--size=cells --procs=ntasks --time=wall_ms --parameters=tol");
        QCOMPARE(rows("scale plan.csv " + plan), guessed["rows"]);
        rows("import plan.csv --study plan " + plan);
        QCOMPARE(rows("scale plan"), guessed["rows"]);
    }

    void scale_takes_the_columns_that_are_meant() {
        std::ofstream(folder_ / "both.csv") << "ranks,threads,T,elapsed\n1,1,300,8\n2,2,300,2\n";
        QCOMPARE(status("scale both.csv"), 2);
        QCOMPARE(rows("scale both.csv --procs ranks*threads")[1]["efficiency"].toDouble(), 1);
        std::ofstream(folder_ / "tails.csv") << "n,p50,p95\n1,8,16\n2,16,32\n";
        QCOMPARE(status("scale tails.csv"), 2);
        std::ofstream(folder_ / "q.txt") << "PARAMETER q\nPOINTS 1 2\nREGION r\nDATA 8\nDATA 5\n";
        VERIFY_CLOSE(rows("scale q.txt --procs q")[1]["speedup"].toDouble(), 1.6, 1e-12);
    }

    void export_keeps_its_input_and_takes_no_option_in_vain() {
        std::ofstream(folder_ / "own.csv") << "p,time\n1,8\n2,5\n";
        QCOMPARE(status("export own.csv --out ./own.csv"), 2);
        QCOMPARE(read_file(folder_ / "own.csv"), "p,time\n1,8\n2,5\n");
        write_study(folder_ / "whole", lab_snapshot());
        QCOMPARE(status("export whole --where threads=1 --out k.txt"), 0);
        QCOMPARE(status("export whole --where threads=1 --time kernel_seconds --out k.txt"), 2);
    }

    void a_prediction_says_what_the_data_cannot_know() {
        std::ofstream(folder_ / "weak.csv") << "n,p,time\n10,1,1\n20,2,1.1\n40,4,1.2\n80,8,1.3\n160,16,1.4\n";
        std::ofstream(folder_ / "where.csv") << "n,p\n30,3\n160,1\n";
        const QJsonValue weak = rows("fit weak.csv --predict where.csv");
        QVERIFY(weak[0]["extrapolated"] == false && weak[0]["low"].isDouble());
        QVERIFY(weak[1]["extrapolated"] == true && weak[1]["low"].isNull() &&
                weak[1]["reason"].toString().contains("together"));

        QCOMPARE(status("fit weak.csv --predict where.csv"), 0);
        QCOMPARE(program_.readAllStandardOutput().count("\"origin\""), 1);

        write_study(folder_ / "one", lab_snapshot());
        std::ofstream(folder_ / "others.csv") << "batch,threads\n300,1.0\n300,4\n";
        const QJsonValue asked = rows("fit one --where threads=1 --inputs batch --predict others.csv");
        VERIFY_CLOSE(asked[0]["predicted"].toDouble(), 3, 1e-6);
        QVERIFY(asked[1]["predicted"].isNull() && asked[1]["reason"] == "the data has only threads '1'");
    }

    void a_corrected_file_is_not_pooled_with_its_old_self() {
        std::ofstream(folder_ / "u.csv") << "p,time\n1,8000\n";
        QCOMPARE(status("import u.csv --time-unit s --study units"), 0);
        QCOMPARE(status("import u.csv --time-unit ms --study units"), 2);
        QCOMPARE(rows("show units")[0]["seconds"].toDouble(), 8000);
        std::ofstream(folder_ / "u.csv", std::ios::app) << "1,6000\n";
        QCOMPARE(warnings("import u.csv --time-unit s --study units"), "");
        QVERIFY(warnings("import u.csv --time-unit ms --system u --study units").contains("pooled"));
    }

    void a_measured_update_and_a_word_have_one_precision() {
        Snapshot doubles = lab_snapshot();
        for (Point& point : doubles.points) point.problem.precision = Precision::f64;
        write_study(folder_ / "doubles", doubles);
        std::ofstream(folder_ / "osu.txt") << "# OSU MPI Latency Test\n# Size Latency (us)\n0 2\n8000 3\n16000 4\n";
        QCOMPARE(status("mpp --algorithm direct --topology hypercube --tc 1 --link-from osu.txt --p 2 --n 8"), 0);
        VERIFY_CLOSE(QJsonDocument::fromJson(program_.readAllStandardOutput())["tw"].toDouble(), 1e-9, 1e-9);
        QCOMPARE(
            status("mpp --algorithm transpose --topology hypercube --tc-from doubles --link-from osu.txt --p 2 --n 8"),
            0);
        VERIFY_CLOSE(QJsonDocument::fromJson(program_.readAllStandardOutput())["tw"].toDouble(), 2e-9, 1e-9);
    }

    void a_design_can_keep_to_whole_devices() {
        Snapshot lab = lab_snapshot();
        lab.systems[0].cores = 4;
        write_study(folder_ / "parts", lab);
        const QString design = "design parts --n 1024 --efficiency 0.5 --all --most-gpus 0";
        QCOMPARE(rows(design).toArray().size(), 3);
        const QJsonArray whole = rows(design + " --whole-devices").toArray();
        QVERIFY(whole.size() == 1 && whole[0]["id"] == "cpu-4");
    }

    void hybrid() {
        write_study(folder_ / "lab", lab_snapshot());
        const QJsonValue row = rows("hybrid lab --threads 1 --n 1024 --batch 35000")[0];
        VERIFY_CLOSE(row["predicted_seconds"].toDouble(), 30, 1e-3);
        VERIFY_CLOSE(row["share_cuda:0"].toDouble(), 32.0 / 35, 1e-3);
        // E = X/(X + 16000), so 0.8 needs 64000.
        VERIFY_CLOSE(rows("hybrid lab --threads 1 --n 1024 --efficiency 0.8")[0]["batch"].toDouble(), 64000, 0.01);
        // Half of X on one core gives E = (X/1700)/(X/200) at best.
        QVERIFY(rows("hybrid lab --threads 1 --n 1024 --efficiency 0.8 --split 50:50")[0]["batch"].isNull());
        // With the best shares fixed, T = 10 + X/1700 and E = X/(X + 17000).
        VERIFY_CLOSE(
            rows("hybrid lab --devices cuda:0+cpu --threads 1 --n 1024 --efficiency 0.8 --split 16:1")[0]["batch"]
                .toDouble(),
            68000, 0.01);
        // The shares are within the data, but the best device's time alone is not.
        QCOMPARE(rows("hybrid lab --threads 4 --n 1024 --batch 18000000")[0]["extrapolated"], true);
        QVERIFY(warnings("hybrid lab --devices cuda:0 --threads 4 --n 1024").contains("--threads changes nothing"));
    }

    void a_verified_row_says_that_its_prediction_was_extrapolated() {
        QCOMPARE(status("measure --workload dft --threads 1 --n 16,32,256 --budget 0.01 --busy-limit 1 --study far"),
                 0);
        QCOMPARE(rows("hybrid far --n 256")[0]["extrapolated"], false);
        QCOMPARE(rows("hybrid far --n 256 --verify --budget 0.01 --busy-limit 1")[0]["extrapolated"], true);
    }

    void an_uncalibrated_hybrid_is_a_lower_bound_until_it_is_verified() {
        if (Host().system({}).cores < 2) QSKIP("it needs two cores");
        const QString brief = " --budget 0.01 --visits 1 --busy-limit 1";
        QCOMPARE(
            status("measure --devices cpu@0,cpu@1 --n 256 --batch 4:4096:x4 --planner estimate --study pair" + brief),
            0);
        const QJsonValue before = rows("hybrid pair --n 256 --batch 2000")[0];
        QVERIFY(before["lower_bound"] == true && before["p"] == 2);
        const QJsonValue after = rows("hybrid pair --n 256 --batch 2000 --verify" + brief)[0];
        QVERIFY(after["lower_bound"] == false && after["calibration_runs"].toInt() > 0 &&
                after["measured_seconds"].toDouble() > 0);
    }

    void powers_of_two_say_nothing_of_a_prime() {
        Snapshot snapshot{{{"lab", 1}}};
        const auto add = [&](std::int64_t n, double seconds_a_point) {
            snapshot.points.emplace_back(simulated_point(1, cpu_setup(1), seconds_a_point * n)).problem.n = n;
        };
        for (std::int64_t n = 256; n <= 1 << 15; n *= 2) add(n, 1);
        write_study(folder_ / "kinds", snapshot);
        std::ofstream(folder_ / "sizes.csv") << "n\n4096\n10007\n";
        QCOMPARE(status("hybrid kinds --n 10007"), 2);
        for (const QString method : {"auto", "polynomial", "stepwise"})
            QVERIFY(rows("fit kinds --inputs n --predict sizes.csv --method " + method)[1]["predicted"].isNull());

        snapshot.points.clear();
        for (const std::int64_t n : {1021, 4093, 8191, 16381}) add(n, 10);
        write_study(folder_ / "kinds", snapshot);
        const QJsonValue hybrid = rows("hybrid kinds --n 4096,10007,1000");
        const QJsonValue fitted = rows("fit kinds --inputs n --predict sizes.csv --method polynomial");
        for (const auto& [row, seconds] : {std::pair{0, 4096.0}, {1, 100'070.0}}) {
            VERIFY_CLOSE(hybrid[row]["predicted_seconds"].toDouble(), seconds, 0.01);
            VERIFY_CLOSE(fitted[row]["predicted"].toDouble(), seconds, 0.01);
        }
        QVERIFY(hybrid[2]["predicted_seconds"].isNull());

        write_study(folder_ / "cubed", cube_snapshot());
        const QJsonValue on_ranks = rows("ranks cubed --n 2048,2036 --ranks 4");
        QVERIFY(on_ranks[0]["predicted_seconds"].isNull() && on_ranks[1]["predicted_seconds"].isDouble());
    }

    void a_table_of_ffts_keeps_its_kinds_of_size_apart() {
        // Powers of two have E = n/(n + 1000) on two processors, and primes 0.5.
        std::ofstream table(folder_ / "ffts.csv");
        table << "workload,n,p,seconds\n";
        for (const int n : {256, 1024, 4096, 16384})
            table << fmt::format("my-fft,{0},1,{0}\nmy-fft,{0},2,{1}\nsort,{0},1,{0}\n", n, n / 2 + 500);
        table << "my-fft,65537,1,9e5\nmy-fft,65537,2,9e5\n" << std::flush;
        const QJsonValue sizes = rows("scale ffts.csv --workload my-fft --efficiency 0.75");
        VERIFY_CLOSE(sizes[1]["n"].toDouble(), 3000, 1e-4);
        QVERIFY(sizes[1]["sizes"] == "powers of two" && sizes[3]["n"].isNull());
        std::ofstream(folder_ / "asked.csv") << "workload,n\nmy-fft,1000\nsort,1000\n";
        const QJsonValue fitted = rows("fit ffts.csv --where p=1 --inputs n --by workload --predict asked.csv");
        QVERIFY(fitted[0]["predicted"].isNull() && fitted[1]["predicted"].isDouble());
    }

    void visits_and_plans_survive_a_csv() {
        Study study = Study::open_or_create(folder_ / "visited");
        study.add_system({"lab", 2});
        for (const int threads : {1, 2}) {
            for (const double seconds : {1, 2, 4})
                study.record(simulated_point(8, cpu_setup(threads), 1),
                             std::vector<Sample>(seconds > 1 ? 6 : 20, {seconds / threads, 1, 1}));
        }
        Point cut = simulated_point(16, cpu_setup(1), 1);
        cut.lesser_rigour = "estimate";
        study.record(cut, {{1}});
        const auto cli = install_prefix() / "bin/isoscope-cli";
        std::ofstream(folder_ / "samples.csv")
            << run_child({{cli, "show", folder_ / "visited", "--samples", "--format", "csv"}}).output;
        const QJsonValue direct = rows("scale visited --where batch=8")[1];
        const QJsonValue through = rows("scale samples.csv --where batch=8 --procs threads")[1];
        QCOMPARE(through["seconds"].toDouble(), 1);
        VERIFY_CLOSE(through["efficiency_low"].toDouble(), direct["efficiency_low"].toDouble(-1), 1e-9);
        QCOMPARE(rows("show samples.csv --filter batch=16")[0]["plan_rigour"], "estimate");
    }

    void ranks() {
        write_study(folder_ / "cube", cube_snapshot());
        const QJsonValue row = rows("ranks cube --n 4096 --ranks 16,64 --costs textbook")[1];
        VERIFY_CLOSE(row["predicted_seconds"].toDouble(), 3222, 1e-9);
        QVERIFY(row["extrapolated"].toBool() && row["seconds"].isNull());
        VERIFY_CLOSE(rows("ranks cube --ranks 16 --efficiency 0.5 --costs textbook")[0]["n"].toDouble(), 623.2333,
                     2e-3);
        const QJsonValue run = rows("scale cube --workload fft-binary-exchange")[2];
        VERIFY_CLOSE(run["efficiency"].toDouble(), 0.645649, 1e-5);
        QCOMPARE(run["origin"], "simulated");
        QCOMPARE(status("ranks cube --calibrate --system lab --workload fft-transpose --n 64 --ranks 2"), 2);
        QCOMPARE(status("hybrid cube --workload fft-binary-exchange --n 64"), 2);
    }
};

QTEST_GUILESS_MAIN(TestCli)
#include "test_cli.moc"
