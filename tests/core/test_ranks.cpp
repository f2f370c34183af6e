#include <csignal>
#include <fstream>

#include "core/analysis/gather/plan.hpp"
#include "core/analysis/gather/shapes.hpp"
#include "core/device/child_process.hpp"
#include "core/import/formats/rank_results.hpp"
#include "core/measure/sweep.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

Task on_ranks(const std::string& workload, std::int64_t n, int ranks, Precision precision = Precision::f32) {
    return {{workload, n, 1, precision}, {"mpi", {{"planner", "estimate"}, {"ranks", ranks}}}};
}

Point measured(const Task& task, const Launch& launch = {}, double limit_seconds = 120,
               const std::stop_token& stop = {}) {
    Host host;
    MeasureOptions options = brief;
    options.launch = launch;
    options.run_limit_seconds = limit_seconds;
    return measure_point(host, task, options, stop).point;
}

/// mpirun, with the second rank running that shell code in place of the program.
Launch with_second_rank(const Folder& folder, const std::string& code) {
    std::ofstream(folder / "rank.sh") << "if [ \"$OMPI_COMM_WORLD_RANK\" = 1 ]; then " << code << "; fi\nexec \"$@\"\n";
    return {.launcher = "mpirun --oversubscribe -n {ranks} sh \"" + (folder / "rank.sh").string() + "\""};
}

Launch with_a_deaf_rank(const Folder& folder) {
    return with_second_rank(folder, "trap '' TERM; echo $$ >'" + (folder / "pid").string() + "'; exec sleep 600");
}

bool is_running(const QByteArray& pid) {
    return !read_file("/proc/" + pid.trimmed().toStdString() + "/cmdline").isEmpty();
}

}  // namespace

class TestRanks : public QObject {
    Q_OBJECT

    static bool can_simulate() { return exists(install_prefix() / "lib/isoscope/isoscope-smpi.so"); }

private slots:
    void initTestCase() {
        if (const std::string why = Host().list().back().reason; !why.empty()) QSKIP(why.c_str());
    }

    /// Sizes with odd factors, and sizes whose local transform is a matrix and whose messages go in pieces.
    void every_algorithm_is_right() {
        for (const Task& task :
             {on_ranks("fft-binary-exchange", 2, 2), on_ranks("fft-binary-exchange", 488, 8, Precision::f64),
              on_ranks("fft-binary-exchange", 3 << 17, 4), on_ranks("fft-binary-exchange", 1 << 16, 1, Precision::f64),
              on_ranks("fft-binary-exchange", 200'006, 2), on_ranks("fft-transpose", 448, 8),
              on_ranks("fft-transpose", 5 << 17, 4, Precision::f64), on_ranks("fft-transpose", 1 << 19, 2),
              on_ranks("dft-allgather", 500, 4), on_ranks("dft-allgather", 64, 2, Precision::f64),
              on_ranks("fft-fftw-mpi", 256, 1), on_ranks("fft-fftw-mpi", 1 << 16, 4),
              on_ranks("fft-fftw-mpi", 400, 2, Precision::f64), on_ranks("exchange", 100, 4)}) {
            const Point point = measured(task);
            QVERIFY2(point.status == Status::ok, (task.problem.workload + ": " + point.reason).c_str());
            QVERIFY(point.readings[reading::error].value() < tolerance(task.problem.precision) &&
                    point.time.count >= 3);
            QCOMPARE(point.usable(), task.setup.ranks() <= Host().system({}).cores);
            if (task.problem.workload != "fft-fftw-mpi" || task.setup.ranks() > 1)
                QCOMPARE(point.readings[reading::communication_seconds].value() > 0, task.setup.ranks() > 1);
            VERIFY_CLOSE(
                *point.readings[reading::communication_seconds] + point.readings[reading::kernel_seconds].value(),
                point.time.median, 1e-9);
        }
        QCOMPARE(measured(on_ranks("exchange-cold", 100, 4)).readings[reading::error], 0.0);
        QCOMPARE(measured(on_ranks("local-transpose", 256, 2)).readings[reading::communication_seconds], 0.0);
    }

    /// Ranks that do not divide the sides, and enough planes for several turns.
    void slabs_and_pencils_are_right() {
        for (const SweepRequest& layout : std::vector<SweepRequest>{
                 {{"workload", "fft-slab,fft-fftw-mpi"}, {"ranks", "1,3"}, {"shape", "45x36x50"}},
                 {{"workload", "fft-slab"}, {"ranks", "5"}, {"shape", "101x128x256"}, {"precision", "f64"}},
                 {{"workload", "fft-pencil"}, {"grid", "2x3,1x2"}, {"shape", "7x11x13"}},
                 {{"workload", "fft-pencil"}, {"ranks", "4"}, {"shape", "67x90x128"}, {"precision", "f64"}}}) {
            SweepRequest request{{"device", "mpi"}, {"transform", "c2c,r2c"}, {"planner", "estimate"}};
            request.insert(layout.begin(), layout.end());
            for (const Task& task : plan_sweep(request, 2)) {
                const Point point = measured(task);
                QVERIFY2(point.status == Status::ok,
                         (describe(task.problem, task.setup) + ": " + point.reason).c_str());
                QVERIFY(point.readings[reading::error].value() < tolerance(task.problem.precision));
            }
        }
    }

    /// With 5 planes on 4 ranks, one rank has two and the mean is 1.25.
    void lost_efficiency_is_split() {
        if (!can_simulate()) QSKIP("this build has no SimGrid");
        const Point point =
            measured(task_of({{"workload", "fft-slab"}, {"device", "mpi"}, {"ranks", "4"}, {"shape", "5x5x64"}}),
                     {.simulate = "hypercube"});
        VERIFY_CLOSE(point.readings[reading::load_balance].value(), 1.25 / 2, 1e-6);
        const double work_seconds =
            work_of(point.problem) / Launch{.simulate = "hypercube"}.network().operations_a_second;
        VERIFY_CLOSE(
            point.readings[reading::load_balance].value() * point.readings[reading::communication_efficiency].value(),
            work_seconds / 4 / point.time.median, 1e-6);
    }

    /// The formulas, with no latency to speak of: the simulation counts it on every link.
    void simulated_slabs_and_pencils_take_the_formulas_time() {
        if (!can_simulate()) QSKIP("this build has no SimGrid");
        const Launch launch{.simulate = "hypercube", .latency = "1e-12", .bandwidth = "1e9", .node_speed = "1e10"};
        const double n = 64 * 64 * 64;
        const double work_seconds = 5 * n * 18 / 1e10 / 16;
        const double tw = 8 / 1e9;
        SweepRequest request{
            {"workload", "fft-slab,fft-pencil"}, {"device", "mpi"}, {"ranks", "16"}, {"grid", "4x4"}, {"shape", "64³"}};
        const auto tasks = plan_sweep(request, 1);
        VERIFY_CLOSE(measured(tasks.at(0), launch).time.median, work_seconds + 15 * tw * n / 256, 0.002);
        VERIFY_CLOSE(measured(tasks.at(1), launch).time.median, work_seconds + 2 * 3 * tw * n / 64, 0.002);
    }

    /// With the default network, the formulas for 64³ put the crossover at 16 ranks.
    void simulated_pencils_overtake_slabs_where_the_formulas_say() {
        if (!can_simulate()) QSKIP("this build has no SimGrid");
        const auto pencils_over_slabs = [](const char* ranks) {
            const auto tasks = plan_sweep(
                {{"workload", "fft-slab,fft-pencil"}, {"device", "mpi"}, {"ranks", ranks}, {"shape", "64³"}}, 1);
            const Launch launch{.simulate = "hypercube"};
            return measured(tasks.at(1), launch).time.median / measured(tasks.at(0), launch).time.median;
        };
        QVERIFY(pencils_over_slabs("4") > 1);
        QVERIFY(pencils_over_slabs("32") < 1);
    }

    void a_gather_is_carried_out_as_planned() {
        GatherScript script =
            plan_gather(open_network("mesh:4,data=5000,spread=3"), {Ports::full, true, 1}).script("single");
        QCOMPARE(run_gather(Launch{}, script, 120, {}).verified_bytes, 15'000);
        if (!can_simulate()) QSKIP("this build has no SimGrid");
        for (const Ports ports : {Ports::half, Ports::full}) {
            const GatherPlan plan =
                plan_gather(open_network("clusters:10,spread=8,latency=2e-6,data=100000.5"), {ports});
            for (const char* schedule : {"single", "direct", "binomial"}) {
                const GatherRun run = run_gather(std::nullopt, plan.script(schedule), 120, {});
                QCOMPARE(run.verified_bytes, 9 * 100'001);
                VERIFY_CLOSE(run.seconds, plan.one_gather(schedule).seconds, 0.05);
            }
        }
        script.messages.pop_back();
        QVERIFY_THROWS_EXCEPTION(RunError, run_gather(std::nullopt, script, 120, {}));
    }

    void what_does_not_fit_is_skipped() {
        for (const auto& [task, words] : {std::pair{on_ranks("fft-transpose", 4096, 3), "power of 2"},
                                          {on_ranks("fft-transpose", 8, 4), "multiple of p² = 16"},
                                          {on_ranks("dft-allgather", 7, 2), "multiple of 2"},
                                          {on_ranks("fft-binary-exchange", 1LL << 44, 2), "memory"},
                                          {on_ranks("fft-binary-exchange", 4096, 4096), "simulate"}}) {
            const Point point = measured(task);
            QVERIFY2(point.status == Status::skipped && point.reason.find(words) != std::string::npos,
                     point.reason.c_str());
        }
    }

    void a_rank_that_dies_fails_its_point() {
        const Folder folder;
        const Point point = measured(on_ranks("fft-transpose", 64, 2), with_second_rank(folder, "kill -KILL $$"));
        QVERIFY2(point.status == Status::failed && point.reason.find("signal 9") != std::string::npos,
                 point.reason.c_str());
    }

    void a_rank_that_hangs_is_ended() {
        const Folder folder;
        const Point point = measured(on_ranks("fft-transpose", 64, 2), with_a_deaf_rank(folder), 3);
        QVERIFY2(point.status == Status::failed && point.reason.find("did not finish") != std::string::npos,
                 point.reason.c_str());
        QVERIFY(!read_file(folder / "pid").isEmpty());
        QTRY_VERIFY(!is_running(read_file(folder / "pid")));
    }

    void cancelling_leaves_no_process() {
        const Folder folder;
        std::stop_source stop;
        const std::jthread canceller([&](const std::stop_token& finished) {
            while (read_file(folder / "pid").isEmpty() && !finished.stop_requested())
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            stop.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, measured(on_ranks("fft-transpose", 64, 2), with_a_deaf_rank(folder), 120, stop.get_token()));
        QTRY_VERIFY(!is_running(read_file(folder / "pid")));
    }

    void a_launcher_that_ignores_the_end_is_killed_with_its_children() {
        const ChildResult result =
            run_child({.words = {"sh", "-c", "trap '' TERM; sleep 600 & echo $!; wait"}, .limit_seconds = 1});
        QVERIFY(result.timed_out && !result.output.empty());
        QTRY_VERIFY(!is_running(result.output.c_str()));
    }

    void local_ranks_do_not_yield_while_they_wait() {
        // Open MPI yields in every rank of a job that it counts as oversubscribed. Version 5 sets no variable
        // otherwise.
        ChildCommand command = Launch{}.command({2});
        command.words.insert(command.words.end(), {"sh", "-c", "echo ${OMPI_MCA_mpi_oversubscribe:-0}"});
        QCOMPARE(run_child(command).output, "0\n0\n");
    }

    void no_shell_sees_the_launcher() {
        const Launch launch{.launcher = R"(run "two words" $(id); --tasks={ranks})"};
        QCOMPARE(launch.command({8}).words, (std::vector<std::string>{"run", "two words", "$(id);", "--tasks=8"}));
        QCOMPARE(Launch{.launcher = "srun"}.command({8}).words, (std::vector<std::string>{"srun", "-n", "8"}));
        QVERIFY(measured(on_ranks("fft-transpose", 64, 2), launch).reason.find("no program 'run'") !=
                std::string::npos);
        // It starts one rank, whatever it is asked for.
        QVERIFY(measured(on_ranks("fft-transpose", 64, 2), {.launcher = "env R={ranks} mpirun -n 1"})
                    .reason.find("started 1 ranks") != std::string::npos);
    }

    void a_host_file_is_a_system_of_its_own() {
        const Folder folder;
        std::ofstream(folder / "my hosts") << "localhost slots=2\n";
        Host host;
        Study study = Study::open_or_create(folder / "s");
        const std::vector tasks{on_ranks("fft-binary-exchange", 64, 2)};
        SweepOptions options{brief};
        run_sweep(study, host, tasks, options);
        options.measure.launch.host_file = folder / "my hosts";
        QCOMPARE(run_sweep(study, host, tasks, options).points.at(0).reason, "");
        QCOMPARE(study.snapshot().systems.size(), 2U);
        VERIFY_REFUSED(run_sweep(study, host, std::vector{task_of({{"n", "8"}})}, options), "no device but mpi");
    }

    void a_batch_job_imports_once() {
        const Folder folder;
        const ChildResult job =
            run_child({{"mpirun", "--allow-run-as-root", "--oversubscribe", "--tag-output", "-n", "2",
                        install_prefix() / "bin/isoscope-mpi", "--workload", "dft-allgather", "--n", "64,7", "--budget",
                        "0.01", "--visits", "5", "--busy-limit", "1", "--system", "queue"}});
        std::istringstream log("Job 7 started\n" + job.output);
        const auto recordings = [all = read_result_lines(log, "log")](const auto& take) {
            for (const Recording& one : all) take(Recording(one));
        };
        Study study = Study::open_or_create(folder / "s");
        QCOMPARE(study.merge(recordings), 2);
        QCOMPARE(study.merge(recordings), 0);
        const auto points = study.snapshot().points;
        QVERIFY(points[1].system == "queue" && points[1].setup.ranks() == 2 && points[1].time.median > 0);
        QVERIFY(points[1].time.visits == 5 && points[1].is_finished() && points[1].readings[reading::error]);
        QCOMPARE(points[0].status, Status::skipped);
        std::istringstream cut(job.output.substr(0, job.output.size() - 20));
        VERIFY_REFUSED(read_result_lines(cut, "log"), "line 6");
    }

    void a_line_that_srun_cut_and_labelled_is_joined() {
        Recording one{{"queue", 2}, simulated_point(1, {"mpi", {{"ranks", 2}}}, 1), {{0.125, 1}}};
        one.point.problem.workload = "dft-allgather";
        std::string line = " 0: " + to_result_line(one);
        std::istringstream log(line.insert(line.find("0.125") + 3, "\n 1: another rank\n 0: "));
        QCOMPARE(read_result_lines(log, "log").at(0).samples.at(0).value, 0.125);
    }

    void a_tag_inside_a_line_is_passed_over() {
        Recording one{{"queue", 2}, simulated_point(1, {"mpi", {{"ranks", 2}}}, 1), {{0.125, 1}}};
        one.point.problem.workload = "dft-allgather";
        const std::string tag = "[1,0]<stdout>:";
        std::string line = tag + to_result_line(one);
        std::istringstream log(line.insert(line.find("0.125") + 3, tag));
        QCOMPARE(read_result_lines(log, "log").at(0).samples.at(0).value, 0.125);
    }

    /// The expected times are the textbook's, with t_s = 1 µs and t_w = 8 ns.
    void a_simulation_agrees_with_the_formulas() {
        if (!can_simulate()) QSKIP("this build has no SimGrid");
        Launch launch{.simulate = "hypercube", .bandwidth = "1e9", .node_speed = "5e9"};
        const Point cube = measured(on_ranks("fft-binary-exchange", 1 << 16, 256), launch);
        QCOMPARE(cube.origin, Origin::simulated);
        QVERIFY(cube.usable() && cube.readings[reading::error].value() < 1e-5);
        VERIFY_CLOSE(cube.readings[reading::communication_seconds].value(), (1e-6 + 8e-9 * 256) * 8, 0.01);
        VERIFY_CLOSE(cube.readings[reading::kernel_seconds].value(), 1e-9 * 256 * 16, 1e-6);
        VERIFY_CLOSE(
            measured(on_ranks("dft-allgather", 4096, 16), launch).readings[reading::communication_seconds].value(),
            1e-6 * 4 + 8e-9 * 256 * 15, 0.01);

        launch.latency = "0";
        VERIFY_CLOSE(
            measured(on_ranks("fft-transpose", 1 << 18, 8), launch).readings[reading::communication_seconds].value(),
            8e-9 * 32768 * 7 / 8, 0.01);
        launch.simulate = "mesh";
        VERIFY_CLOSE(measured(on_ranks("fft-binary-exchange", 1 << 18, 64), launch)
                         .readings[reading::communication_seconds]
                         .value(),
                     2 * 8e-9 * 4096 * 7, 0.01);
        QVERIFY(measured(on_ranks("fft-binary-exchange", 64, 8), launch).reason.find("power of 4") !=
                std::string::npos);
        QCOMPARE(measured(on_ranks("fft-fftw-mpi", 64, 4), launch).status, Status::skipped);
    }
};

QTEST_GUILESS_MAIN(TestRanks)
#include "test_ranks.moc"
