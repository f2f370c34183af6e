#include <algorithm>

#include "core/analysis/tables/point_dataset.hpp"
#include "core/figure/design/design_figures.hpp"
#include "core/figure/devices/compared_devices.hpp"
#include "core/figure/figure_types.hpp"
#include "core/figure/report.hpp"
#include "core/measure/profile.hpp"
#include "core/workload/aes.hpp"
#include "core/workload/arrays.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestDevices : public QObject {
    Q_OBJECT

private slots:
    void the_key_schedule_is_the_standard_one() {
        // FIPS-197: figure 7, and the last round key of appendix C.3.
        QCOMPARE(aes::tables().substitution[0x53], 0xED);
        const auto& last = aes::tables().round_keys.back();
        QCOMPARE(QByteArray(reinterpret_cast<const char*>(last.data()), 16).toHex(),
                 "24fc79ccbf0979e9371ac23c6d68de36");
    }

    void no_reference_takes_zeros_or_unwritten_output() {
        for (const Workload& workload : workloads()) {
            if (workload.unit_size != Workload::undivided) continue;
            const Problem problem{workload.name, 40};
            std::vector<std::byte> input(static_cast<std::size_t>(workload.footprint(problem).input_bytes));
            workload.fill_input(problem, input);
            for (const std::byte filling : {std::byte{0}, std::byte{0xFF}}) {
                const std::vector output(static_cast<std::size_t>(workload.footprint(problem).output_bytes), filling);
                QVERIFY2(!(workload.reference(problem, input)(output) < 0.5), workload.name.c_str());
            }
        }
    }

    void the_serial_tree_is_within_a_percent() {
        Host host;
        for (const char* n : {"1", "9", "4000"}) {
            const Point point = measure_point(host, task_of({{"workload", "nbody-barnes-hut"}, {"n", n}}), brief).point;
            QVERIFY2(point.status == Status::ok && point.setup.threads() == 1, point.reason.c_str());
            QVERIFY(point.readings[reading::error].value() < 0.01);
        }
    }

    void a_profile_says_what_the_cpu_lacks() {
        Host host;
        const auto peaks = profile_device(host, "cpu@0");
        QCOMPARE(peaks.size(), 50U);
        for (const Peak& peak : peaks) {
            const bool lacks = peak.bytes > 0 || peak.test == "launch" || peak.test == "int24";
            QCOMPARE(peak.status, lacks ? "unsupported" : "ok");
            QCOMPARE(peak.value > 0, !lacks);
        }
        VERIFY_REFUSED(profile_device(host, "cpu+cuda:0"), "one CPU");
    }

    void a_study_keeps_the_latest_profile_and_merges_it() {
        const Folder folder;
        write_study(folder / "a", profiled_snapshot());
        Study study = Study::open_or_create(folder / "b");
        study.merge(Study::open(folder / "a"));
        const Snapshot merged = study.snapshot();
        QCOMPARE(merged.peaks.size(), profiled_snapshot().peaks.size());
        std::vector again{merged.peaks[0], merged.peaks[1]};
        again[0].value = 7;
        again[1].value.reset();
        again[0].measured_at = again[1].measured_at = "2030";
        study.record(merged.systems[0], again);
        study.merge(Study::open(folder / "a"));
        QCOMPARE(study.snapshot().peaks[0].value, 7.0);
        QCOMPARE(study.snapshot().peaks[1].value, merged.peaks[1].value);
    }

    void lines_overtake_where_they_cross() {
        const auto found = find_overtaking({{1, 1}, {100, 100}}, {{2, 10}, {50, 10}, {1000, 10}}).value();
        VERIFY_CLOSE(found.size.value(), 10, 1e-9);
        QVERIFY(found.second_is_faster && found.changes == 1 && found.most_size == 100);
        VERIFY_CLOSE(found.ratio, 10, 1e-9);
        QVERIFY(!find_overtaking({{1, 1}, {2, 2}}, {{3, 1}, {4, 1}}));
    }

    void the_figures_follow_the_peaks() {
        const Catalogue catalogue(profiled_snapshot());
        const Scene scene(catalogue, View({{"price", "cpu=100\nlab/cuda:0=2000"}, {"size", "16384"}}));
        // 0.5 + b/400 = 10 + b/1600 at b = 5067.
        const Trace line = build_figure(scene, "overtaking").traces.back();
        VERIFY_CLOSE(line.data[0].x, 5067, 0.03);
        const auto roofs = build_figure(scene, "roofline").traces;
        VERIFY_CLOSE(roofs[1].data[1].x, 1e9 / 4e7, 1e-9);
        VERIFY_CLOSE(roofs[3].data[0].x, 5 * 10 / 16.0, 1e-9);
        const auto values = build_figure(scene, "per-dollar").traces;
        VERIFY_CLOSE(values[1].data[0].y.value, 16384 * 51200 / (10 + 16384 / 1600.0) / 2000 / 1e6, 1e-9);
        // Four of the lab's 64 cores ran.
        VERIFY_CLOSE(values[0].data[0].y.value, 16384 * 51200 / (0.5 + 16384 / 400.0) / 6.25 / 1e6, 1e-9);
        VERIFY_CLOSE(values[1].data[1].y.value, 1e9 / 2000 / 1e6, 1e-9);
        QVERIFY(build_figure(scene, "per-watt").why_empty.starts_with("Enter"));
    }

    void peaks_are_inputs_of_fits_and_designs() {
        const Catalogue catalogue(profiled_snapshot());
        const Dataset table = dataset_of(catalogue.snapshot(), "lab");
        const auto peaks = table.numbers(table.at("peak_f32"));
        QCOMPARE(std::set(peaks.begin(), peaks.end()), std::set({1e8, 1e9}));
        QCOMPARE(variation_of(table, {"batch", "threads", "peak_f32"}).settings, std::vector<std::string>{});

        const auto candidates =
            design_candidates(Scene(catalogue, View({{"with-peaks", "on"}, {"design-size", "65536"}})));
        const Candidate& bound = *std::ranges::find(candidates, "lab/opencl:0", &Candidate::id);
        // Its uploads take longest: 8 KiB a transform at 2 MB/s, after a launch of 1 s.
        VERIFY_CLOSE(bound.seconds.value, 1 + 65536 * 8192 / 2e6, 1e-6);
        QVERIFY(bound.system.empty() && bound.label.ends_with("(at best, from its peaks)") &&
                bound.efficiency.extrapolated);
    }

    void a_profiled_cpu_does_not_borrow_another_machines_times() {
        Snapshot snapshot = lab_snapshot();
        snapshot.systems.push_back({"slow", 3});
        for (const char* test : {"f32", "read"})
            snapshot.peaks.push_back({.system = "slow", .device = "cpu", .test = test, .value = 1e5});
        const Catalogue catalogue(snapshot);
        const auto candidates =
            design_candidates(Scene(catalogue, View({{"with-peaks", "on"}, {"design-size", "1616000"}})));
        // Under two transforms a second add little to the GPU's 1600; the lab's two threads would add 200.
        const auto both = std::ranges::find(candidates, "slow/cpu-3+cuda:0-132", &Candidate::id);
        QVERIFY(both != candidates.end());
        VERIFY_CLOSE(both->seconds.value, 1020, 2e-3);
    }

    void the_report_has_the_profiles_and_the_design_that_was_asked_for() {
        const Catalogue catalogue(profiled_snapshot());
        const auto chapters = build_report(catalogue, View(Facts{{"deadline", "100"}}), "lab");
        QCOMPARE(chapters.back().figures.back().name, std::string("roofline"));
        QCOMPARE(chapters.at(1).figures.back().name, std::string("design-front"));
    }
};

QTEST_APPLESS_MAIN(TestDevices)
#include "test_devices.moc"
