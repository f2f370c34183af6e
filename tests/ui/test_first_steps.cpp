// What a new user meets: the places, the paper's study, the quick study and the manual.
#include <QAbstractButton>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>

#include "core/device/topology.hpp"
#include "tests/support/window.hpp"
#include "ui/widgets/manual_window.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

QStringList pages_of(Window& window, Place place) {
    window.find<QTabBar>("places").setCurrentIndex(static_cast<int>(place));
    window.settle();
    const auto& pages = window.find<QTabBar>("pages");
    QStringList labels;
    for (int index = 0; index < pages.count(); ++index) labels << pages.tabText(index);
    return labels;
}

}  // namespace

class TestFirstSteps : public QObject {
    Q_OBJECT

private slots:
    void pages_and_controls_appear_when_they_apply() {
        Window window;
        Snapshot cores = lab_snapshot();
        std::erase_if(cores.points, [](const Point& point) { return point.setup.device != "cpu"; });
        window.open(cores);
        QCOMPARE(pages_of(window, Place::compare), (QStringList{"Side by side", "Before and after", "Design"}));
        QCOMPARE(pages_of(window, Place::explore), QStringList{"Scaling"});
        QVERIFY(window.find<QLineEdit>("cpu-speed").isVisible());
        QVERIFY(!window.main->findChild<QLineEdit*>("gpu-speed")->isVisible());

        Window both;
        both.open(lab_snapshot());
        QCOMPARE(pages_of(both, Place::explore), (QStringList{"Scaling", "Hybrid"}));
        QVERIFY(both.find<QLineEdit>("gpu-speed").isVisible());
        both.choose("subject", "Binary exchange on a hypercube");
        QCOMPARE(pages_of(both, Place::explore), (QStringList{"Scaling", "Ranks"}));
        QCOMPARE(pages_of(both, Place::models), QStringList{"Formulas"});
    }

    void the_papers_study_opens_in_one_click() {
        Window window;
        window.click("paper");
        const auto views = window.main->page().findChildren<FigureView*>();
        QCOMPARE(views.size(), 2);
        QVERIFY(views[0]->figure().why_empty.empty() && views[1]->figure().why_empty.empty());
        const auto text = [&](const char* side) { return window.find<QTextBrowser>(side).toPlainText().simplified(); };
        QVERIFY2(text("left").contains("To hold 80%") && text("left").contains("cuda:0 (132 SMs): t = ") &&
                     text("left").contains(" n²"),
                 qPrintable(text("left")));
        QVERIFY(text("right").contains("Direct DFT on a hypercube") && text("right").contains("Work must grow as p²"));
        const QString cube = text("right");
        window.click("swap");
        QCOMPARE(cube.right(200), text("left").right(200));
    }

    void the_quick_study_shows_its_job_and_ends_on_its_finding() {
        if (core_count() < 2) QSKIP("efficiency needs two cores");
        Window window;
        QTest::mouseClick(&window.find<QAbstractButton>("quick study"), Qt::LeftButton);
        const auto* job = window.main->findChild<QLabel*>("job");
        Window::wait_until([&] { return job->isVisible(); });
        QVERIFY(job->text().contains("Workload: dft"));
        QVERIFY(window.find<QLineEdit>("command line").text().contains("--quick"));
        Window::wait_until(
            [&] { return window.find<QTabBar>("places").currentIndex() == static_cast<int>(Place::explore); }, 900);
        window.settle();
        QVERIFY(window.find<QLabel>("finding").text().contains("hold 80% efficiency on"));
        for (const char* name : {"efficiency-surface", "efficiency-map", "efficiency-by-size", "efficiency-by-p"})
            QVERIFY2(window.view(name).figure().why_empty.empty(), name);
    }

    void help_opens_the_manual_at_each_pages_topic() {
        Window window;
        for (const TabEntry& entry : tab_entries()) {
            window.go(entry.tab);
            window.trigger("help");
            const auto& manual = window.find<QTextBrowser>("manual");
            const QUrl topic(entry.topic);
            QCOMPARE(manual.source().fileName(), topic.fileName());
            QVERIFY(manual.document()->firstBlock().blockFormat().headingLevel() == 1);
            if (topic.hasFragment())
                QCOMPARE(manual.textCursor().block().text().toLower().replace(' ', '-'), topic.fragment());
        }
    }
};

QTEST_MAIN(TestFirstSteps)
#include "test_first_steps.moc"
