// A user's program in the window.
#include <QCheckBox>
#include <QDialog>
#include <QPlainTextEdit>
#include <QTextBrowser>

#include "core/device/topology.hpp"
#include "tests/support/program_fixture.hpp"
#include "tests/support/window.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestProgramPage : public QObject {
    Q_OBJECT

    static void wait_for_output(Window& window, const QString& words) {
        Window::wait_until([&] {
            return window.find<QPlainTextEdit>("output").toPlainText().contains(words) &&
                   window.bench().sweep.state() == SweepControl::State::idle;
        });
        window.settle();
    }

private slots:
    void a_typed_program_is_tried_and_swept() {
        Window window;
        window.go(Tab::program);
        for (const auto& [field, text] : {std::pair{"command", "echo hello, took {n}"},
                                          {"n", "20,40"},
                                          {"threads", "1"},
                                          {"time-from", "took (\\d+)"}})
            window.find<QLineEdit>(field).setText(text);
        window.click("trial");
        wait_for_output(window, "hello, took 20");
        QVERIFY(window.bench().document.own_points().empty());
        window.click("start");
        wait_for_output(window, "workload");
        QCOMPARE(window.bench().document.own_points().size(), 2U);
        QCOMPARE(window.bench().subject().series->problem.workload, "echo");
    }

    void an_explained_program_shows_its_causes_and_places() {
        if (core_count() < 2) QSKIP("it needs two cores");
        const ProgramFixture fixture{std::make_unique<Folder>()};
        RunQuery query = fixture.script("", "");
        query.program.words = {fixture.built("planted_openmp.c", {"gcc", "-fopenmp"}), "critical"};
        query.grid = {.threads = "1,2"};
        query.explains = true;
        answer(query);
        Window window;
        window.bench().document.open(query.study);
        window.settle();
        window.go(Tab::causes);
        QVERIFY(window.find<QTextBrowser>("causes").toPlainText().contains("#pragma omp critical"));
        QVERIFY(std::ranges::count(window.view("lost-efficiency").figure().traces, "synchronisation", &Trace::name) ==
                1);
        window.go(Tab::program);
        window.find<QLineEdit>("command").setText("true");
        window.find<QCheckBox>("explain").click();
        QVERIFY(window.main->page().command_line().find(" --explain") != std::string::npos);
    }

    void a_stored_command_runs_only_once_it_is_agreed_to() {
        Window window;
        const auto marker = window.folder / "ran";
        Study::open_or_create(window.folder / "theirs.isoscope").add_program("theirs", {.words = {"touch", marker}});
        window.bench().document.open(window.folder / "theirs.isoscope");
        window.settle();
        window.go(Tab::program);
        window.choose("stored", "theirs");
        window.click("trial");
        QVERIFY(window.find<QPlainTextEdit>("asked").toPlainText().contains("touch"));
        window.find<QDialog>().reject();
        window.settle();
        QVERIFY(!exists(marker));
        window.click("trial");
        window.click("run it");
        wait_for_output(window, "seconds");
        QVERIFY(exists(marker));
    }

    void a_study_that_grows_is_followed() {
        Window window;
        window.open(lab_snapshot());
        const std::size_t before = window.bench().document.own_points().size();
        Study::open(window.bench().document.path()).record(simulated_point(3, cpu_setup(1), 1), {{1}});
        QTRY_COMPARE_WITH_TIMEOUT(window.bench().document.own_points().size(), before + 1, 30'000);
    }
};

QTEST_MAIN(TestProgramPage)
#include "test_program_page.moc"
