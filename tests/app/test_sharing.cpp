// A sweep beside other programs that want its study, its cores or its memory.
#include <fstream>

#include <SQLiteCpp/Database.h>

#include <QJsonDocument>
#include <QProcess>

#include "core/base/files.hpp"
#include "core/device/child_process.hpp"
#include "core/device/host.hpp"
#include "core/import/formats/formats.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestSharing : public QObject {
    Q_OBJECT

    Folder folder_;

    void start(QProcess& program, const QString& arguments, const QString& before = "exec") const {
        program.setWorkingDirectory(folder_.path());
        program.start("sh", {"-c", before + " \"$0\" " + arguments + " --format json",
                             (install_prefix() / "bin/isoscope-cli").c_str()});
    }

    /// The exit status, and the first row.
    std::pair<int, QJsonValue> run(const QString& arguments, const QString& before = "exec") const {
        QProcess program;
        start(program, arguments, before);
        program.waitForFinished(120'000);
        return {program.exitCode(), QJsonDocument::fromJson(program.readAllStandardOutput())["rows"][0]};
    }

    static bool is_planning(const QProcess& program) {
        const auto id = std::to_string(program.processId());
        const std::string search =
            "cat /proc/[0-9]*/stat | grep -E '\\(isoscope-(spawn\\) . " + id + "|planne\\) . [0-9]+) '";
        return std::ranges::count(run_child({{"sh", "-c", search}}).output, '\n') >= 2;
    }

    static constexpr const char* small_sweep =
        "measure --workload dft --threads 1 --budget 0.005 --visits 5 --busy-limit 1";

private slots:
    void a_sweep_waits_for_a_reader_or_a_writer_and_says_so() {
        for (const char* hold : {"BEGIN; SELECT count(*) FROM points", "BEGIN EXCLUSIVE"}) {
            std::filesystem::remove(folder_ / "held");
            write_study(folder_ / "held", {});
            SQLite::Database holder(folder_ / "held", SQLite::OPEN_READWRITE);
            holder.exec(hold);
            QProcess sweep;
            start(sweep, QString(small_sweep) + " --n 10:19 --study held");
            QByteArray said;
            QTRY_VERIFY_WITH_TIMEOUT((said += sweep.readAllStandardError()).contains("waiting for another program"),
                                     30'000);
            // The waiting sweep must not shut other readers out.
            if (std::string_view(hold).ends_with("points")) QCOMPARE(run("show held").first, 0);
            holder.exec("COMMIT");
            QVERIFY(sweep.waitForFinished(60'000) && sweep.exitCode() == 0);
            const auto points = Study::open(folder_ / "held").snapshot().points;
            QVERIFY(points.size() == 10 &&
                    std::ranges::all_of(points, [](const Point& point) { return point.time.visits == 5; }));
        }
    }

    void looking_at_a_study_keeps_its_locks() {
        write_study(folder_ / "locked", {});
        SQLite::Database writer(folder_ / "locked", SQLite::OPEN_READWRITE);
        writer.exec("BEGIN IMMEDIATE; INSERT INTO views VALUES ('mine', '{}')");
        QVERIFY(looks_like_study(folder_ / "locked"));
        Study::open(folder_ / "locked").snapshot();
        VERIFY_REFUSED(read_text(folder_ / "locked"), "is a study");

        QProcess sweep;
        start(sweep, QString(small_sweep) + " --n 10 --study locked");
        QByteArray said;
        QTRY_VERIFY_WITH_TIMEOUT((said += sweep.readAllStandardError()).contains("waiting for another program"),
                                 30'000);
        writer.exec("COMMIT");
        QVERIFY(sweep.waitForFinished(60'000) && sweep.exitCode() == 0);
        QCOMPARE(writer.execAndGet("PRAGMA integrity_check").getString(), "ok");
        const Study study = Study::open(folder_ / "locked");
        QVERIFY(study.views().contains("mine") && study.snapshot().points.size() == 1);
    }

    void a_busy_machine_leaves_a_point_unfinished_and_a_rerun_mends_it() {
        if (read_file("/proc/self/schedstat").isEmpty()) QSKIP("this kernel does not count how long threads wait");
        cpu_set_t allowed{};
        sched_getaffinity(0, sizeof allowed, &allowed);
        int core = 0;
        while (!CPU_ISSET(core, &allowed)) ++core;
        const QString on_one_core = QString("exec taskset -c %1").arg(core);
        const QString sweep = "measure --workload dft --n 4096 --budget 0.5 --visits 5 --study busy";
        QProcess rival;
        rival.start("taskset", {"-c", QString::number(core), "timeout", "120", "sh", "-c", "while :; do :; done"});
        QVERIFY(rival.waitForStarted());
        const auto [status, row] = run(sweep, on_one_core);
        rival.terminate();
        QVERIFY(rival.waitForFinished());
        QCOMPARE(status, 1);
        QVERIFY(row["seconds"].isNull() && row["stopped_by"] == "busy" &&
                row["reason"].toString().contains("other programs"));
        // The limit is lifted only because the machine that runs this test may not be idle.
        const auto [mended_status, mended] = run(sweep + " --busy-limit 1", on_one_core);
        QVERIFY(mended_status == 0 && mended["visits"].toInt() >= 5 && mended["reason"].isNull());
    }

    void cancelling_ends_a_search_that_would_take_hours() {
        QProcess sweep;
        start(sweep,
              "measure --n 2^24 --threads 1 --library fftw --planner patient --plan-limit 1e5 --study cancelled");
        QTRY_VERIFY_WITH_TIMEOUT(is_planning(sweep), 30'000);
        sweep.terminate();
        QVERIFY(sweep.waitForFinished());
        QCOMPARE(sweep.exitCode(), 130);
        // Only a sweep that ended by itself prints its table.
        QVERIFY(sweep.readAllStandardOutput().contains("rows"));
    }

    /// NFS answers a lock with the first of these errors, and Lustre with the second.
    void a_file_system_with_no_locks_is_refused() {
        for (const char* error : {"ENOLCK", "ENOSYS"}) {
            const std::string library = folder_ / error;
            QCOMPARE(run_child({{"gcc", "-shared", "-fPIC", std::string("-DERROR=") + error,
                                 std::string(SOURCE_FOLDER) + "/tests/programs/no_locks.c", "-o", library}})
                         .status,
                     0);
            const ChildResult result = run_child(
                {{install_prefix() / "bin/isoscope-cli", "run", "--study", folder_ / "unlocked", "--", "true"},
                 {{"LD_PRELOAD", library}, {"ASAN_OPTIONS", "verify_asan_link_order=0"}}});
            QCOMPARE(result.status, 2);
            QVERIFY2(result.errors.find("no locks") != std::string::npos, result.errors.c_str());
        }
    }

    void a_planner_that_runs_out_of_memory_skips_its_point() {
        // The stand-in ends as FFTW does when an allocation fails, and as a process that the kernel kills.
        for (const char* end : {"echo 'fftw: alloc.c:29: assertion failed: p' >&2; kill -ABRT $$", "kill -KILL $$"}) {
            const Folder prefix;
            create_directories(prefix / "bin");
            create_directories(prefix / "lib/isoscope");
            copy_file(install_prefix() / "bin/isoscope-cli", prefix / "bin/isoscope-cli");
            copy_file(helper_file("isoscope-spawn"), prefix / "lib/isoscope/isoscope-spawn");
            std::ofstream(prefix / "lib/isoscope/isoscope-planner") << "#!/bin/sh\nulimit -c 0\n" << end << '\n';
            permissions(prefix / "lib/isoscope/isoscope-planner", std::filesystem::perms::owner_all);
            const ChildResult result =
                run_child({{prefix / "bin/isoscope-cli", "measure", "--n", "64", "--study", prefix / "s"}});
            QCOMPARE(result.status, 0);
            const Point point = Study::open(prefix / "s").snapshot().points.at(0);
            QVERIFY(point.status == Status::skipped && point.reason == "FFTW ran out of memory while planning");
        }
    }

    void a_search_that_is_cut_short_is_stored_as_what_ran() {
        const QString sweep =
            "measure --n 8192 --threads 1 --library fftw --budget 0.01 --visits 1 --busy-limit 1 --study cut";
        const QJsonValue cut = run(sweep + " --plan-limit 0.002").second;
        QVERIFY(cut["planner"] == "measure" && cut["plan_rigour"] == "estimate");
        QVERIFY(!Study::open(folder_ / "cut").snapshot().points.at(0).usable());
        QCOMPARE(run(sweep).second["plan_rigour"], "measure");
        const auto points = Study::open(folder_ / "cut").snapshot().points;
        QVERIFY(points.size() == 2 && points[0].excluded && points[1].usable());
    }
};

QTEST_GUILESS_MAIN(TestSharing)
#include "test_sharing.moc"
