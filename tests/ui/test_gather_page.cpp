#include <QAbstractItemModelTester>
#include <QPushButton>
#include <QTabWidget>
#include <QTableView>

#include "tests/support/window.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestGatherPage : public QObject {
    Q_OBJECT

private slots:
    void a_network_is_built_edited_and_undone() {
        Window window;
        window.go(Tab::gather);
        const auto bound = [&] { return window.view("gather-times").figure().traces.at(0).data.at(0).y.value; };
        window.choose("shape", "star");
        window.type(window.find<QLineEdit>("nodes"), "4");
        window.type(window.find<QLineEdit>("spread"), "1");
        window.click("build");
        VERIFY_CLOSE(bound(), 0.003, 1e-9);
        QVERIFY(window.main->page().command_line().starts_with("isoscope-cli gather star:4,"));

        QAbstractItemModel& nodes = *window.find<QTableView>("nodes").model();
        const QAbstractItemModelTester tester(&nodes);
        nodes.setData(nodes.index(1, 1), "5e6");
        window.settle();
        VERIFY_CLOSE(bound(), 0.007, 1e-9);
        nodes.setData(nodes.index(1, 0), "2");
        window.settle();
        QVERIFY(window.banner().contains("two nodes are named '2'"));
        window.click("add node");
        VERIFY_CLOSE(bound(), 0.008, 1e-9);

        window.find<QTabWidget>().setCurrentIndex(1);
        window.find<QTableView>("links").selectRow(0);
        window.click("remove link");
        QVERIFY(window.view("gather-flow").figure().caption.find("unreachable from 1.") != std::string::npos);
        window.trigger("undo");
        window.trigger("undo");
        VERIFY_CLOSE(bound(), 0.007, 1e-9);
        window.choose("schedule", "Direct sending");
        QCOMPARE(window.view("gather-schedule").figure().gantt.bars.size(), 6U);
    }
};

QTEST_MAIN(TestGatherPage)
#include "test_gather_page.moc"
