// A user's program in the window.
#include <fstream>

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
        for (const auto& [field, text] : {std::pair{"n", "20,40"}, {"threads", "1"}, {"efficiency", "0.7"}})
            window.find<QLineEdit>(field).setText(text);
        window.find<QPlainTextEdit>("command").setPlainText("echo size {n}: took {n}");
        window.choose("busy-limit", "1");
        window.click("trial");
        wait_for_output(window, "size 20: took 20");
        auto& output = window.find<QPlainTextEdit>("output");
        QTextCursor number(output.document());
        number.setPosition(15);
        QTest::mouseClick(output.viewport(), Qt::LeftButton, {}, output.cursorRect(number).center());
        QVERIFY(window.bench().document.own_points().empty());
        window.click("start");
        wait_for_output(window, "efficiency");
        QCOMPARE(window.bench().document.own_points().size(), 2U);
        QCOMPARE(window.bench().document.own_points().back().time.median, 40.0);
        QCOMPARE(window.bench().subject().series->problem.workload, "echo");
        QCOMPARE(window.bench().view()[option::efficiency], 0.7);
        window.trigger("new");
        QVERIFY(output.toPlainText().isEmpty() && !window.main->page().findChild<QLabel*>("finding")->isVisible());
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
        window.find<QPlainTextEdit>("command").setPlainText("true");
        window.find<QCheckBox>("explain").click();
        QVERIFY(window.main->page().command_line().find(" --explain") != std::string::npos);
    }

    void failures_stay_in_view_and_errors_name_fields() {
        Window window;
        window.go(Tab::program);
        window.find<QPlainTextEdit>("command").setPlainText("false");
        window.find<QLineEdit>("threads").setText("1");
        window.choose("busy-limit", "1");
        window.click("start");
        wait_for_output(window, "failed");
        QVERIFY(window.find<QPlainTextEdit>("failures").toPlainText().contains("status 1"));
        window.find<QLineEdit>("efficiency").setText("0.5");
        window.click("start");
        QTRY_VERIFY2(window.banner().contains("“Sizes n”") && !window.banner().contains("--"),
                     qPrintable(window.banner()));
    }

    void a_programs_page_opens_on_its_summary_and_plain_curves() {
        Window window;
        window.bench().document.open(example_path("program"));
        window.settle();
        const QString summary = window.find<QLabel>("finding").text();
        for (const char* topic : {"Speedup", "Losses", "Required size", "Processors"})
            QVERIFY2(summary.contains(topic), qPrintable(summary));
        QVERIFY(window.view("strong-scaling").isVisible() && window.view("required-size").isVisible());
        window.click("Efficiency");
        QVERIFY(window.view("efficiency-surface").isVisible());
    }

    void times_never_land_in_a_copy_of_an_example() {
        Window window;
        window.bench().document.open(example_path("program"));
        window.settle();
        std::ofstream(window.folder / "mine.csv") << "p,seconds\n1,8\n2,5\n";
        window.main->open(window.folder / "mine.csv");
        QTRY_VERIFY(window.find<QPushButton>("do import").isEnabled());
        window.click("do import");
        QTRY_COMPARE(window.bench().document.own_points().size(), 2U);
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
