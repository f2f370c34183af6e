#include <fstream>

#include <SQLiteCpp/Database.h>

#include "core/study/point_table.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestStudy : public QObject {
    Q_OBJECT

private slots:
    void a_point_comes_back_whole() {
        const Folder folder;
        const std::string name = "lab'); DROP TABLE points; --";
        Point point = simulated_point(8, {"cpu+cuda:0", 4, 16, "pinned", "measure", "0.25:0.75"}, 2);
        point.system = name;
        point.shares = {{"cpu", 0.25, 1.5}, {"cuda:0", 0.75, 2}};
        point.time = {3, 2, 1, 4};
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
