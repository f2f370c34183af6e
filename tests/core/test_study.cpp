#include <fstream>

#include <SQLiteCpp/Database.h>

#include "core/study/point_table.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestStudy : public QObject {
    Q_OBJECT

private slots:
    void ranks_on_another_count_of_nodes_are_not_pooled() {
        const test::Folder folder;
        Study study = Study::open_or_create(folder / "s");
        Point point{.system = study.add_system({"cluster"}), .problem = {"solver", 8}};
        for (const double nodes : {1, 1, 4}) {
            point.readings.set(reading::placed_nodes, nodes);
            study.record(point, {{nodes, 1, 1}});
        }
        const auto points = study.snapshot().points;
        QVERIFY(points.at(0).excluded && points.at(0).time.count == 2);
        QVERIFY(points.at(1).usable() && points.at(1).time.count == 1);
    }
    void a_point_comes_back_whole() {
        const Folder folder;
        const std::string name = "lab'); DROP TABLE points; --";
        Point point = simulated_point(
            8,
            {"cpu+cuda:0",
             {{"threads", 4}, {"sms", 16}, {"memory", "pinned"}, {"planner", "measure"}, {"split", "0.25:0.75"}}},
            2);
        point.system = name;
        point.shares = {{"cpu", 0.25, 1.5}, {"cuda:0", 0.75, 2}};
        point.time = {3, 2};
        point.note = "ünïcode";
        {
            Study study = Study::open_or_create(folder / "s");
            study.add_system({name, 4});
            study.record(point, {{4, 1}, {1, 7}, {2, 1}});
        }
        const Study study = Study::open(folder / "s");
        const auto points = study.snapshot().points;
        QCOMPARE(to_json(point_table(points)), to_json(point_table({&point, 1})));
        QCOMPARE(study.samples(points.at(0).id).at(1).repeats, 7);
    }

    void samples_add_up_and_a_failure_replaces_nothing() {
        const Folder folder;
        Study study = Study::open_or_create(folder / "s");
        study.add_system({"lab", 4});
        Point point = simulated_point(8, cpu_setup(1), 1);
        study.record(point, {{1}});
        QCOMPARE(study.record(point, {{3}, {5}}).time.median, 3.0);
        point.status = Status::failed;
        QCOMPARE(study.record(point, {}).status, Status::ok);
        QCOMPARE(study.snapshot().points.size(), 1U);
    }

    void each_visit_counts_once_however_many_samples_it_has() {
        const Folder folder;
        Study study = Study::open_or_create(folder / "s");
        study.add_system({"lab", 4});
        const Point point = simulated_point(8, cpu_setup(1), 1);
        study.record(point, std::vector<Sample>(50, {1, 1, 1}));
        QVERIFY(std::isnan(study.record(point, {{2, 1, 1}}).time.low));
        const Summary time = study.record(point, {{4, 1, 1}}).time;
        QCOMPARE(std::tuple(time.count, time.visits, time.median), std::tuple(52, 3, 2.0));
        // The logarithms to base 2 have the mean 1 and the deviation 1, and t is 4.3027 for two degrees of freedom.
        VERIFY_CLOSE(std::log2(time.high), 1 + 4.3027 * std::sqrt(2.5708 / 3), 1e-4);
        study.copy_to(folder / "copy");
        QCOMPARE(study.merge(Study::open(folder / "copy")), 0);
    }

    void what_other_programs_took_widens_the_interval_downwards() {
        const Folder folder;
        Study study = Study::open_or_create(folder / "s");
        study.add_system({"lab", 4});
        Point point = simulated_point(8, cpu_setup(1), 1);
        Summary time;
        for (const double share : {0.0, 0.06, 0.12}) {
            point.readings.set(reading::busy_share, share);
            time = study.record(point, {{10, 1, 1}}).time;
        }
        VERIFY_CLOSE(time.low, 9.4, 1e-9);
        VERIFY_CLOSE(time.high, 10, 1e-9);
    }

    void a_device_that_comes_back_is_not_said_to_be_left_out() {
        const Folder folder;
        Study study = Study::open_or_create(folder / "s");
        study.add_system({"lab", 4});
        Point point = simulated_point(
            8,
            {"cpu+cuda:0",
             {{"threads", 4}, {"sms", 16}, {"memory", "pinned"}, {"planner", "measure"}, {"split", "stealing"}}},
            2);
        point.shares = {{"cpu", 1}, {"cuda:0", 0}};
        point.note = "cuda:0 was left out";
        study.record(point, {{2}});
        point.shares = {{"cpu", 0.5}, {"cuda:0", 0.5}};
        point.note.clear();
        QCOMPARE(study.record(point, {{1}}).note, "");
    }

    void another_machine_of_the_same_name_stays_apart() {
        const Folder folder;
        Snapshot other = lab_snapshot();
        other.systems[0].facts["cpu"] = "another formula";
        write_study(folder / "a", lab_snapshot());
        write_study(folder / "b", other);
        Study study = Study::open(folder / "a");
        QCOMPARE(study.merge(Study::open(folder / "b")), 84);
        QCOMPARE(study.merge(Study::open(folder / "b")), 0);
        QCOMPARE(study.snapshot().systems.at(1).name, "lab (2)");
    }

    void excluded_samples_are_not_merged_into_a_good_point() {
        const Folder folder;
        Snapshot disturbed = lab_snapshot();
        disturbed.points = {simulated_point(16, cpu_setup(1), 9)};
        disturbed.points[0].excluded = true;
        write_study(folder / "a", lab_snapshot());
        write_study(folder / "b", disturbed);
        Study study = Study::open(folder / "a");
        QCOMPARE(study.merge(Study::open(folder / "b")), 0);
        QCOMPARE(study.snapshot().points.at(0).time.median, 0.16);
    }

    void a_new_run_takes_an_excluded_ones_place_and_both_are_kept() {
        const Folder folder;
        Study study = Study::open_or_create(folder / "s");
        study.add_system({"lab", 4});
        const Point point = simulated_point(8, cpu_setup(1), 1);
        const auto disturbed = study.record(point, {{90}, {91}}).id;
        study.set_excluded({disturbed}, true);
        const Point again = study.record(point, {{9}});
        QVERIFY(again.usable() && again.time.median == 9 && again.id != disturbed);
        QVERIFY(study.snapshot().points.at(0).excluded && study.samples(disturbed).size() == 2);

        study.set_excluded({again.id}, true);
        write_study(folder / "good", {{{"lab", 4}}, {point}});
        QCOMPARE(study.merge(Study::open(folder / "good")), 1);
        QCOMPARE(study.merge(Study::open(folder / "good")), 0);
        QCOMPARE(study.find("lab", point.problem, point.setup).value().time.median, 1.0);
        QCOMPARE(study.snapshot().points.size(), 3U);
    }

    void an_older_copy_does_not_bring_a_replaced_run_back() {
        const Folder folder;
        Study study = Study::open_or_create(folder / "s");
        study.add_system({"lab", 4});
        const Point point = simulated_point(8, cpu_setup(1), 1);
        const auto disturbed = study.record(point, {{90}, {91}}).id;
        study.copy_to(folder / "older");
        study.set_excluded({disturbed}, true);
        study.record(point, {{9}});
        Study older = Study::open(folder / "older");
        QCOMPARE(study.merge(older), 0);

        older.record(point, {{11}});
        QCOMPARE(study.merge(older), 1);
        QCOMPARE(study.find("lab", point.problem, point.setup).value().time.median, 10.0);
    }

    void merged_views_are_all_kept_and_follow_their_systems() {
        const Folder folder;
        Study study = Study::open_or_create(folder / "all");
        for (const std::string node : {"a", "b", "c", "c"}) {
            std::filesystem::create_directories(folder / node);
            Study results = Study::open_or_create(folder / node / "results");
            results.add_system({"lab", 4, {{"cpu", node}}});
            results.save_view("v", {{"subject", "lab-dft-f32"}, {"first-device", "lab/cpu"}, {"title", "lab-"}});
            study.merge(results);
        }
        QCOMPARE(study.views().size(), 3U);
        QCOMPARE(study.views().at("v (results 2)"),
                 (Facts{{"subject", "lab-3-dft-f32"}, {"first-device", "lab (3)/cpu"}, {"title", "lab-"}}));
    }

    void an_imported_system_is_no_machine_of_ours() {
        QVERIFY(!same_machine({"lab", 2, {{"source", "imported"}}}, {"lab", 2, {{"cpu", "any"}}}));
    }

    void other_files_are_refused_and_left_alone() {
        const Folder folder;
        std::ofstream(folder / "text") << "n,p,seconds\n";
        SQLite::Database(folder / "foreign", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec("CREATE TABLE t (x)");
        write_study(folder / "newer", {});
        SQLite::Database(folder / "newer", SQLite::OPEN_READWRITE).exec("PRAGMA user_version = 99");
        for (const char* name : {"text", "foreign", "newer"}) {
            const QByteArray before = read_file(folder / name);
            VERIFY_REFUSED(Study::open_or_create(folder / name), name);
            QCOMPARE(read_file(folder / name), before);
        }
        VERIFY_REFUSED(Study::open(folder / "missing"), "missing");
        QVERIFY(!std::filesystem::exists(folder / "missing"));
    }
};

QTEST_APPLESS_MAIN(TestStudy)
#include "test_study.moc"
