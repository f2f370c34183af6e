// A study survives whatever happens to the program that writes it.
#include <random>

#include <QProcess>

#include "core/device/child_process.hpp"
#include "core/device/host.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestRobustness : public QObject {
    Q_OBJECT

    Folder folder_;

    std::vector<std::string> sweep(const char* study, const char* sizes) const {
        return {install_prefix() / "bin/isoscope-cli",
                "measure",
                "--workload",
                "dft",
                "--threads",
                "1",
                "--budget",
                "0.001",
                "--busy-limit",
                "1",
                "--n",
                sizes,
                "--study",
                folder_ / study};
    }

    void start(QProcess& program, const char* study, const char* sizes) const {
        QStringList words;
        for (const std::string& word : sweep(study, sizes)) words << word.c_str();
        program.start(words.front(), words.mid(1));
    }

    /// Throws unless each of them is whole.
    std::size_t points_in(const char* name) const {
        const Study study = Study::open(folder_ / name);
        const Snapshot snapshot = study.snapshot();
        for (const Point& point : snapshot.points) {
            if (!point.usable() || std::ssize(study.samples(point.id)) != point.time.count)
                throw RunError("a point is torn");
        }
        return snapshot.points.size();
    }

private slots:
    void two_hundred_kills_lose_no_finished_point() {
        write_study(folder_ / "killed", {});
        std::mt19937 random(2026);
        std::size_t known = 0;
        for (int kill = 0; kill < 200; ++kill) {
            QProcess program;
            start(program, "killed", "8:3000");
            // Every tenth waits until points are being written.
            if (kill % 10 == 0) QTRY_VERIFY_WITH_TIMEOUT(points_in("killed") > known, 60'000);
            QTest::qSleep(1 + static_cast<int>(random() % 60));
            program.kill();
            QVERIFY(program.waitForFinished());
            QVERIFY(points_in("killed") >= known);
            known = points_in("killed");
        }
    }

    void two_programs_share_a_new_study() {
        QProcess first;
        start(first, "shared", "10:39");
        QCOMPARE(run_child({sweep("shared", "25:59")}).status, 0);
        QVERIFY(first.waitForFinished(60'000) && first.exitCode() == 0);
        QCOMPARE(points_in("shared"), 50U);
    }

    void a_full_disk_ends_the_sweep_with_a_message() {
        QCOMPARE(run_child({sweep("full", "8:12")}).status, 0);
        auto words = sweep("full", "8:3000");
        const auto blocks = std::filesystem::file_size(folder_ / "full") / 512;
        words.insert(words.begin(),
                     {"sh", "-c", "trap '' XFSZ; ulimit -f " + std::to_string(blocks) + R"(; exec "$0" "$@")"});
        const ChildResult result = run_child({words, {}, "", 300});
        QVERIFY2(result.status == 1 && result.errors.find("cannot write the study") != std::string::npos,
                 result.errors.c_str());
        QVERIFY(points_in("full") >= 5);
    }

    void a_truncated_study_is_left_as_it_is() {
        write_study(folder_ / "cut", lab_snapshot());
        std::filesystem::resize_file(folder_ / "cut", 50'000);
        const QByteArray before = read_file(folder_ / "cut");
        QCOMPARE(run_child({sweep("cut", "8")}).status, 2);
        QCOMPARE(read_file(folder_ / "cut"), before);
    }
};

QTEST_GUILESS_MAIN(TestRobustness)
#include "test_robustness.moc"
