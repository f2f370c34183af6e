#include "core/device/topology.hpp"
#include "core/measure/profile.hpp"
#include "core/study/point_table.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;

class TestGpu : public QObject {
    Q_OBJECT

    Host host_;

    void check(const SweepRequest& request) {
        for (const Task& task : plan_sweep(request, core_count())) {
            const Point point = measure_point(host_, task, test::brief).point;
            QVERIFY2(point.status == Status::ok, (describe(task.problem, task.setup) + ": " + point.reason).c_str());
            QVERIFY(point.readings[reading::error].value() < tolerance(task.problem.precision));
            QCOMPARE(point.readings[reading::upload_seconds].has_value(),
                     !task.setup.device.is_hybrid() && !request.contains("gpu_memory"));
        }
    }

private slots:
    void initTestCase() {
        if (const std::string reason = host_.list().at(1).reason; !reason.empty())
            QSKIP(("there is no GPU: " + reason).c_str());
    }

    void fft() {
        check({{"device", "cuda:0"},
               {"n", "1,1009,4096"},
               {"batch", "1,301"},
               {"precision", "f32,f64"},
               {"placement", "out-of-place,in-place"}});
        check({{"device", "cuda:0"}, {"n", "1000"}, {"batch", "777"}, {"memory", "pageable"}});
    }

    void shapes() {
        check({{"device", "cuda:0"},
               {"shape", "90,33,9x7,2x1x33,48x36x40"},
               {"transform", "c2c,r2c,c2r"},
               {"batch", "1,301"},
               {"precision", "f32,f64"}});
    }

    void transforms_larger_than_its_memory() {
        check({{"device", "cuda:0"},
               {"shape", "2^19,600x1030,96x80x70"},
               {"transform", "c2c,r2c,c2r"},
               {"batch", "2"},
               {"gpu_memory", "4"}});
    }

    void one_transform_is_shared() {
        check({{"device", "cpu+cuda:0"},
               {"shape", "2^20,2048x1030,96x80x70,9x256x256"},
               {"transform", "c2c,r2c,c2r"},
               {"precision", "f32,f64"},
               {"planner", "estimate"},
               {"split", "30:70"}});
        check({{"device", "cpu+cuda:0"},
               {"shape", "128x128x128"},
               {"placement", "out-of-place,in-place"},
               {"gpu_memory", "all,8"},
               {"split", "calibration"}});
    }

    void dft() {
        check({{"workload", "dft"},
               {"device", "cuda:0"},
               {"n", "1,33,1000,5003"},
               {"batch", "1,3"},
               {"precision", "f32,f64"}});
    }

    void monte_carlo() {
        check({{"workload", "monte-carlo"},
               {"device", "cuda:0,cpu+cuda:0"},
               {"n", "300,100001"},
               {"precision", "f32,f64"},
               {"split", "stealing,50:50"}});
    }

    void hybrids() {
        check({{"workload", "fft,dft"},
               {"device", "cpu+cuda:0"},
               {"n", "1001"},
               {"batch", "130"},
               {"threads", "2"},
               {"planner", "estimate"},
               {"split", "30:70"}});
        check({{"workload", "fft,dft"},
               {"device", "cpu+cuda:0"},
               {"n", "512"},
               {"batch", "600"},
               {"planner", "estimate"},
               {"split", "calibration"}});
    }

    void kernels_in_other_shapes() {
        const SweepRequest request{{"workload", "dft,monte-carlo"}, {"device", "cuda:0"},   {"n", "2500"},
                                   {"precision", "f32,f64"},        {"block", "32,96,512"}, {"thread_work", "1:8:x2"}};
        check(request);
        const auto metrics = measure_point(host_, test::task_of(request), test::brief).point.readings;
        QVERIFY(metrics[reading::occupancy].value() > 0 && metrics[reading::occupancy].value() <= 1);
        // No multiprocessor has more than 128 multiply-adders for f32.
        QVERIFY(metrics[reading::operations_per_sm_cycle].value() > 0 &&
                metrics[reading::operations_per_sm_cycle].value() < 256);
    }

    void a_profile_has_every_test() {
        for (const Peak& peak : profile_device(host_, "cuda:0"))
            QVERIFY2(peak.value > 0, (peak.test + ": " + peak.reason).c_str());
    }

    void part_of_the_gpu() {
        const Device& gpu = host_.device({"cuda"});
        QVERIFY(gpu.granted_sms(9) >= 9 && gpu.granted_sms(9) < gpu.granted_sms(0));
        check({{"workload", "fft,dft"}, {"device", "cuda:0"}, {"n", "2048"}, {"batch", "16"}, {"sms", "8,16"}});
    }
};

QTEST_APPLESS_MAIN(TestGpu)
#include "test_gpu.moc"
