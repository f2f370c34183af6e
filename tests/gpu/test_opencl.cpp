#include <algorithm>

#include <QStandardPaths>

#include "core/device/child_process.hpp"
#include "core/device/topology.hpp"
#include "core/measure/profile.hpp"
#include "core/study/point_table.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;

class TestOpencl : public QObject {
    Q_OBJECT

    Host host_;
    test::Folder folder_;

    void check(SweepRequest request) {
        request.try_emplace("device", "opencl:0");
        for (const Task& task : plan_sweep(request, core_count())) {
            const Point point = measure_point(host_, task, test::brief).point;
            QVERIFY2(point.status == Status::ok, (describe(task.problem, task.setup) + ": " + point.reason).c_str());
            QVERIFY(point.readings[reading::error].value() <
                    find_workload(task.problem.workload).tolerance(task.problem.precision));
            QCOMPARE(point.readings[reading::kernel_seconds].has_value(), !task.setup.device.is_hybrid());
        }
    }

    ChildResult measured(std::vector<std::string> words, const std::string& workloads, const Facts& environment) {
        static int studies = 0;
        words.insert(words.end(), {install_prefix() / "bin/isoscope-cli", "measure", "--workload", workloads,
                                   "--devices", "opencl:0", "--n", "70", "--budget", "0.001", "--format", "csv",
                                   "--study", folder_ / std::to_string(++studies)});
        return run_child({words, environment, "", 500});
    }

private slots:
    void initTestCase() {
        const auto devices = host_.list();
        if (const std::string why = std::ranges::find(devices, "opencl:0", &DeviceListing::id)->reason; !why.empty())
            QSKIP(why.c_str());
    }

    void our_kernels_are_right_with_every_kind_of_memory() {
        const std::string ours = "dft,monte-carlo,nbody-all-pairs,nbody-barnes-hut,spmv,scan,md,aes,fir,histogram";
        check({{"workload", ours}, {"n", "1,1301"}, {"memory", "pinned,pageable,svm"}});
        check({{"workload", ours}, {"n", "300"}, {"precision", "f64"}});
        check({{"workload", "scan,aes,histogram"}, {"n", "400003"}});
    }

    void the_libraries_are_called_rightly() {
        check({{"workload", "gemm,gemm-nt"}, {"n", "37"}, {"memory", "pinned,pageable"}});
        check({{"n", "60"}, {"batch", "5"}, {"precision", "f32,f64"}, {"placement", "out-of-place,in-place"}});
    }

    void transforms_have_shapes() {
        check({{"shape", "60,15x9,12x6x10"}, {"transform", "c2c,r2c,c2r"}, {"batch", "3"}});
    }

    void a_transform_may_be_larger_than_the_memory() {
        check({{"shape", "2^17,64x64x40"}, {"transform", "c2c,r2c,c2r"}, {"batch", "3"}, {"gpu_memory", "2"}});
        // These shapes have their planes split, and each piece for the GPU holds several planes, whole or in part.
        check({{"shape", "40x256x256,44x256x256"}, {"gpu_memory", "16"}});
        const Point refused =
            measure_point(host_, test::task_of({{"device", "opencl:0"}, {"n", "1000003"}, {"gpu_memory", "1"}}),
                          test::brief)
                .point;
        QVERIFY(refused.reason.ends_with("no prime"));
    }

    void it_shares_one_transform() {
        check({{"device", "cpu@0+opencl:0"},
               {"shape", "2^14,1024x512,12x20x128"},
               {"transform", "c2c,r2c,c2r"},
               {"planner", "estimate"},
               {"split", "30:70"}});
    }

    void bodies_may_be_tiled_in_any_group() {
        check({{"workload", "nbody-all-pairs,nbody-barnes-hut"}, {"n", "700"}, {"block", "48"}, {"tiling", "on,off"}});
    }

    void it_joins_hybrids() {
        check({{"workload", "fft,dft"},
               {"device", "cpu@0+opencl:0"},
               {"n", "64"},
               {"batch", "101"},
               {"memory", "pinned,pageable"},
               {"planner", "estimate"},
               {"split", "30:70,stealing"}});
        check({{"workload", "monte-carlo"}, {"device", "cpu@0+opencl:0"}, {"n", "3000"}, {"split", "50:50"}});
        const Task shared =
            test::task_of({{"workload", "dft"}, {"device", "cpu+opencl:0"}, {"n", "64"}, {"memory", "svm"}});
        QCOMPARE(measure_point(host_, shared, test::brief).point.status, Status::skipped);
    }

    void a_hybrid_on_the_same_cores_says_so() {
        const Task task =
            test::task_of({{"workload", "dft"}, {"device", "cpu@0+opencl:0"}, {"n", "64"}, {"split", "50:50"}});
        const bool is_the_cpu = host_.device({"opencl"}).facts().at("opencl:0 kind") == "cpu";
        const std::string note = measure_point(host_, task, test::brief).point.note;
        QCOMPARE(note.find("opencl:0 may run on the hardware of cpu@0") != std::string::npos, is_the_cpu);
    }

    void a_profile_can_be_stopped() {
        std::stop_source stop;
        const auto starting = [&](const Peak& next, std::size_t, std::size_t) {
            next.test == "copy" && stop.request_stop();
        };
        const auto peaks = profile_device(host_, "opencl:0", {.starting = starting}, stop.get_token());
        QCOMPARE(peaks.size(), 2U);
        QVERIFY2(peaks[1].value > 0, peaks[1].reason.c_str());
    }

    void a_kernel_that_does_not_build_keeps_its_log() {
        if (host_.device({"opencl"}).facts().at("opencl:0 driver").find("Portable") == std::string::npos)
            QSKIP("it takes PoCL to break a build");
        for (const char* workload : {"fir", "fft", "gemm"}) {
            const ChildResult result =
                measured({}, workload,
                         {{"POCL_EXTRA_BUILD_FLAGS", "-Dget_local_id=no_such_thing -Dget_global_id=no_such_thing"}});
            QCOMPARE(result.status, 1);
            QVERIFY2(result.output.starts_with("system,") && result.output.find("no_such_thing") != std::string::npos,
                     result.output.c_str());
        }
    }

    void with_no_driver_points_are_skipped() {
        std::filesystem::create_directory(folder_ / "none");
        const ChildResult result = measured({}, "aes", {{"OCL_ICD_VENDORS", folder_ / "none"}});
        QCOMPARE(result.status, 0);
        QVERIFY(result.output.find("no OpenCL driver is installed") != std::string::npos);
    }

    /// Oclgrind is a discrete GPU to our code, and reports races and stray accesses.
    void a_simulated_gpu_finds_no_fault() {
        if (QStandardPaths::findExecutable("oclgrind").isEmpty()) QSKIP("Oclgrind is not installed");
        const ChildResult result =
            measured({"oclgrind", "--data-races", "--check-api", "--log", folder_ / "faults"},
                     "fft,dft,monte-carlo,nbody-all-pairs,nbody-barnes-hut,spmv,scan,md,aes,fir,histogram", {});
        QVERIFY2(result.status == 0 && result.output.find("skipped") == std::string::npos, result.errors.c_str());
        QCOMPARE(test::read_file(folder_ / "faults"), "");
    }
};

QTEST_APPLESS_MAIN(TestOpencl)
#include "test_opencl.moc"
