// Job scripts and srun, against a real Slurm.

#include "core/device/child_process.hpp"
#include "core/device/host.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

class TestSlurm : public QObject {
    Q_OBJECT

    test::Folder folder_;

    /// One of the scripts beside this file, which is run in the folder and gets isoscope-cli as its argument.
    ChildResult with_slurm(const std::string& script) const {
        const std::string source = SOURCE_FOLDER;
        return run_child({.words = {"env", "--chdir", folder_ / "", source + "/scripts/with-slurm", "sh",
                                    source + "/tests/app/slurm/" + script, install_prefix() / "bin/isoscope-cli"},
                          .limit_seconds = 240});
    }

private slots:
    void initTestCase() {
        const ChildResult result = run_child({{SOURCE_FOLDER "/scripts/with-slurm", "true"}});
        if (result.status == 77) QSKIP(result.errors.c_str());
        QVERIFY2(result.status == 0, result.errors.c_str());
    }

    /// A time limit sends the same signal as this, but takes a minute at least.
    void a_job_that_is_ended_keeps_its_points_and_resumes() {
        const ChildResult result = with_slurm("resume.sh");
        QVERIFY2(result.status == 0, result.errors.c_str());
        QVERIFY(test::read_file(folder_ / "first").startsWith("1 1 step\n"));
        // One earlier point is timed again, to see that it has not moved.
        const QByteArray resumed = test::read_file(folder_ / "runs");
        QVERIFY(resumed.endsWith("3 1 step\n") && !resumed.contains("2 1 step"));
        const Snapshot study = Study::open(folder_ / "a b.isoscope").snapshot();
        QCOMPARE(study.systems.size(), 1U);
        QCOMPARE(study.points.size(), 3U);
        for (const Point& point : study.points) QCOMPARE(point.time.median, static_cast<double>(point.problem.n));
    }

    void threads_get_whole_cores_on_the_fewest_nodes_of_any_allocation() {
        if (test::read_file("/sys/devices/system/cpu/cpu1/topology/thread_siblings_list").startsWith('0'))
            QSKIP("CPUs 0 and 1 are one core here");
        const ChildResult result = with_slurm("nodes.sh");
        QVERIFY2(result.status == 0, result.errors.c_str());
        const Names lines = split(trim(test::read_file(folder_ / "places").toStdString()), '\n');
        QCOMPARE(std::set(lines.begin(), lines.end()),
                 (std::set<std::string>{"1x1 n1 0", "1x2 n1 0-1", "2x1 n1 0", "2x1 n1 1", "4x1 n1 0", "4x1 n1 1",
                                        "4x1 n2 0", "4x1 n2 1"}));
        const Snapshot study = Study::open(folder_ / "nodes.isoscope").snapshot();
        QCOMPARE(study.systems.size(), 1U);
        QCOMPARE(study.points.size(), 4U);
        for (const Point& point : study.points) {
            QVERIFY(point.usable());
            QCOMPARE(point.readings[reading::placed_cores].value_or(0), point.setup.count());
            QCOMPARE(point.readings[reading::placed_nodes].value_or(0), point.setup.count() == 4 ? 2 : 1);
        }
    }

    void mpich_starts_as_one_job_or_is_refused() {
        if (find_on_path("mpicc.mpich").empty()) QSKIP("MPICH is not installed");
        const ChildResult result = with_slurm("mpich.sh");
        QVERIFY2(result.status == 0, result.errors.c_str());
        const auto points = Study::open(folder_ / "mpich.isoscope").snapshot().points;
        QVERIFY(points.at(0).reason.find("separate jobs") != std::string::npos && points.at(1).usable());
    }

    void our_own_ranks_start_through_srun() {
        if (!exists(install_prefix() / "bin/isoscope-mpi")) QSKIP("this build has no ranks");
        const ChildResult result = with_slurm("ranks.sh");
        QVERIFY2(result.status == 0, result.errors.c_str());
        const Snapshot study = Study::open(folder_ / "ranks.isoscope").snapshot();
        QVERIFY(study.systems.at(0).facts.at("mpi launcher").starts_with("srun"));
        QCOMPARE(study.points.at(0).status, Status::ok);
    }
};

QTEST_GUILESS_MAIN(TestSlurm)
#include "test_slurm.moc"
