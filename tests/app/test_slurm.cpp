// Job scripts and srun, against a real Slurm.
#include <fstream>

#include "core/device/child_process.hpp"
#include "core/device/host.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

class TestSlurm : public QObject {
    Q_OBJECT

    test::Folder folder_;

    /// A shell script in the folder, with isoscope-cli as $cli.
    ChildResult with_slurm(const std::string& script) const {
        return run_child(
            {.words = {SOURCE_FOLDER "/scripts/with-slurm", "sh", "-exc", "cd \"$0\"; " + script, folder_ / ""},
             .environment = {"cli=" + (install_prefix() / "bin/isoscope-cli").string()},
             .limit_seconds = 240});
    }

private slots:
    void initTestCase() {
        const ChildResult result = with_slurm("true");
        if (result.status == 77) QSKIP(result.errors.c_str());
        QVERIFY2(result.status == 0, result.errors.c_str());
    }

    /// A time limit sends the same signal as this, but takes a minute at least.
    void a_job_that_is_ended_keeps_its_points_and_resumes() {
        std::ofstream(folder_ / "my program.sh") << R"sh([ "$2" = "it's \$(odd)" ]
echo "$1 $SLURM_NTASKS ${SLURM_STEP_ID:+step}" >> runs
if [ "$1" = 3 ] && mkdir ended; then scancel "$SLURM_JOB_ID"; sleep 60; fi
echo took "$1"
)sh";
        const ChildResult result = with_slurm(R"sh(
            "$cli" run --study 'a b.isoscope' --sbatch job.sh --n 1:3 --threads 2 --visits 1 --budget 0.001 \
                --time-from 'took (\d+)' -- sh -e 'my program.sh' {n} "it's \$(odd)"
            sbatch --wait job.sh || true
            while squeue --noheader | grep -q .; do sleep 0.2; done
            mv runs first
            sbatch --wait job.sh || { cat slurm-*.out >&2; false; })sh");
        QVERIFY2(result.status == 0, result.errors.c_str());
        QVERIFY(test::read_file(folder_ / "first").startsWith("1 1 step\n"));
        QVERIFY(test::read_file(folder_ / "runs").startsWith("3 1 step\n"));
        const Snapshot study = Study::open(folder_ / "a b.isoscope").snapshot();
        QCOMPARE(study.systems.size(), 1U);
        QCOMPARE(study.points.size(), 3U);
        for (const Point& point : study.points) QCOMPARE(point.time.median, static_cast<double>(point.problem.n));
    }

    void our_own_ranks_start_through_srun() {
        if (!exists(install_prefix() / "bin/isoscope-mpi")) QSKIP("this build has no ranks");
        const ChildResult result = with_slurm(R"sh(
            "$cli" measure --study ranks.isoscope --sbatch ranks.sh --workload fft-transpose --devices mpi --ranks 2 \
                --n 256 --planner estimate --visits 1 --budget 0.01 --busy-limit 1
            sbatch --wait ranks.sh || { cat slurm-*.out >&2; false; })sh");
        QVERIFY2(result.status == 0, result.errors.c_str());
        const Snapshot study = Study::open(folder_ / "ranks.isoscope").snapshot();
        QVERIFY(study.systems.at(0).facts.at("mpi launcher").starts_with("srun"));
        QCOMPARE(study.points.at(0).status, Status::ok);
    }
};

QTEST_GUILESS_MAIN(TestSlurm)
#include "test_slurm.moc"
