// Studies of earlier formats. The files in tests/data are never rewritten.
#include <csignal>
#include <fstream>

#include <SQLiteCpp/Database.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;
namespace fs = std::filesystem;

namespace {

fs::path old_study(const Folder& folder) {
    fs::copy_file(SOURCE_FOLDER "/tests/data/version-1.isoscope", folder / "old", fs::copy_options::overwrite_existing);
    return folder / "old";
}

int version_of(const fs::path& study) {
    return SQLite::Database(study, SQLite::OPEN_READWRITE).execAndGet("PRAGMA user_version").getInt();
}

/// Runs `work` in a process of its own, and returns its wait status: 0 if it returned true.
int in_child(const std::function<bool()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        try {
            std::_Exit(work() ? 0 : 1);
        } catch (...) {
            std::_Exit(2);
        }
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

/// The expected values are what the sqlite3 shell finds in the file.
void verify_whole(const Study& study) {
    const Snapshot all = study.snapshot();
    const auto sum = [](const auto& items, const auto& value) {
        double total = 0;
        for (const auto& item : items) total += value(item);
        return total;
    };
    QCOMPARE(all.systems.size(), 3U);
    QCOMPARE(std::ranges::find(all.systems, "xeon", &System::name)->facts.at("mpi"), "Open MPI v4.1.4");
    QCOMPARE(all.points.size(), 18U);
    VERIFY_CLOSE(sum(all.points, [](const Point& p) { return p.time.median; }), 0.00514072011149625, 1e-12);
    VERIFY_CLOSE(sum(all.points, [](const Point& p) { return p.readings[reading::kernel_seconds].value_or(0); }),
                 0.00448228248214968, 1e-12);
    VERIFY_CLOSE(sum(all.points, [&](const Point& p) { return sum(study.samples(p.id), std::mem_fn(&Sample::value)); }),
                 0.0399109065369738, 1e-12);
    VERIFY_CLOSE(sum(all.predictions, std::mem_fn(&Prediction::seconds)), 0.000880105760530645, 1e-12);
    VERIFY_CLOSE(sum(all.predictions, [](const Prediction& p) { return p.measured_seconds.value_or(0); }), 0.001266237,
                 1e-12);
    VERIFY_CLOSE(sum(all.peaks, [](const Peak& p) { return p.value.value_or(0); }), 1030601345518.58, 1e-12);
    const auto point = [&](std::int64_t id) { return *std::ranges::find(all.points, id, &Point::id); };
    QVERIFY(point(2).excluded && point(13).status == Status::skipped && point(14).setup.ranks() == 2);
    QVERIFY(point(15).origin == Origin::simulated && point(17).origin == Origin::imported);
    VERIFY_CLOSE(point(11).shares.at(1).lanes.at(0).own_seconds, 0.000540342, 1e-12);
    QCOMPARE(point(16).setup.number(setting::block), 64);
    QCOMPARE(point(17).setup.ranks(), 0);
    QCOMPARE(study.plans("xeon").size(), 3U);
    QCOMPARE(study.views().at("start").at("efficiency"), "0.8");
}

}  // namespace

class TestMigration : public QObject {
    Q_OBJECT

private slots:
    void reading_version_1_leaves_its_file_as_it_was() {
        const Folder folder;
        const QByteArray before = read_file(old_study(folder));
        verify_whole(Study::open(folder / "old"));
        QCOMPARE(read_file(folder / "old"), before);
    }

    void the_first_change_migrates_it() {
        const Folder folder;
        Study::open(old_study(folder)).save_view("new", {});
        QCOMPARE(version_of(folder / "old"), 3);
        verify_whole(Study::open(folder / "old"));
        QVERIFY(Study::open(folder / "old").views().contains("new"));
    }

    void version_2_opens_whole_before_and_after_its_first_change() {
        const Folder folder;
        fs::copy_file(SOURCE_FOLDER "/tests/data/version-2.isoscope", folder / "old");
        for (const int version : {2, 3}) {
            QCOMPARE(version_of(folder / "old"), version);
            Study study = Study::open(folder / "old");
            const Snapshot all = study.snapshot();
            std::array<double, 3> sums{};
            for (const Point& point : all.points) {
                sums[0] += point.time.median;
                sums[1] += point.time.low;
                for (const Sample& sample : study.samples(point.id)) sums[2] += sample.value;
            }
            VERIFY_CLOSE(sums[0], 0.76359923525, 1e-12);
            VERIFY_CLOSE(sums[1], 0.6777560894226446, 1e-12);
            VERIFY_CLOSE(sums[2], 14.775996955, 1e-12);
            // The same command, as it is typed today, still belongs to those points.
            Program program = all.programs.at("bodies");
            program.time_unit.clear();
            QCOMPARE(study.add_program("bodies", program), "bodies");
        }
    }

    void it_opens_from_a_read_only_folder() {
        const Folder folder;
        fs::permissions(old_study(folder), fs::perms{0444});
        fs::permissions(folder / "", fs::perms{0555});
        const int status = in_child([&] {
            // No permission stops root.
            constexpr uid_t nobody = 65534;
            if (geteuid() == 0 && setuid(nobody) != 0) return false;
            return !std::ofstream(folder / "probe") && Study::open(folder / "old").snapshot().points.size() == 18;
        });
        fs::permissions(folder / "", fs::perms::owner_all);
        QCOMPARE(status, 0);
    }

    /// A limit on the size of files kills the process at a later write each time, in the journal and then in the study.
    void an_interrupted_migration_loses_nothing() {
        const Folder folder;
        int interrupted = 0;
        for (rlim_t bytes = 512; bytes < 1 << 20; bytes += 8000) {
            old_study(folder);
            const int status = in_child([&] {
                std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
                const rlimit limit{bytes, bytes};
                setrlimit(RLIMIT_FSIZE, &limit);
                Study::open(folder / "old").save_view("new", {});
                return true;
            });
            verify_whole(Study::open(folder / "old"));
            if (status == 0) break;
            QVERIFY(WIFSIGNALED(status));
            ++interrupted;
        }
        QVERIFY(interrupted > 5);
        QCOMPARE(version_of(folder / "old"), 3);
    }

    void one_set_up_gives_no_interval() {
        const Folder folder;
        for (const Point& point : Study::open(old_study(folder)).snapshot().points) {
            QCOMPARE(point.time.visits, point.origin == Origin::measured && point.status == Status::ok ? 1 : 0);
            if (point.time.visits == 1 || point.time.count < 6) QVERIFY(std::isnan(point.time.low + point.time.high));
        }
    }

    void a_plan_that_was_cut_short_is_named_for_what_ran() {
        const Folder folder;
        SQLite::Database(old_study(folder), SQLite::OPEN_READWRITE)
            .exec("UPDATE points SET planner = 'measure', note = 'the planner reached its time limit' WHERE id = 1");
        const Point point = Study::open(folder / "old").snapshot().points.at(0);
        QCOMPARE(point.lesser_rigour, "estimate");
        QVERIFY(point.status == Status::ok && !point.usable());
    }
};

QTEST_APPLESS_MAIN(TestMigration)
#include "test_migration.moc"
