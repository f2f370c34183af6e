#include <QPushButton>

#include "tests/support/window.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestRanksPage : public QObject {
    Q_OBJECT

private slots:
    void the_stages_go_round() {
        Window window;
        window.open(cube_snapshot());
        window.go(Tab::ranks);
        const auto title = [&] { return window.view("exchanges").figure().title.substr(0, 24); };
        QCOMPARE(title(), "Stage 1 of 4 on 16 ranks");
        window.click("next stage");
        QCOMPARE(title(), "Stage 2 of 4 on 16 ranks");
        window.click("previous stage");
        window.click("previous stage");
        QCOMPARE(title(), "Stage 4 of 4 on 16 ranks");
        QVERIFY(window.main->page().command_line().find("--stage 4") != std::string::npos);
        window.choose("costs", "Three constants");
        QVERIFY(window.view("model-error").figure().caption.find("t_s = 25 s") != std::string::npos);
    }

    void ranks_are_measured_and_calibrated() {
        if (const std::string why = Host().list().back().reason; !why.empty()) QSKIP(why.c_str());
        if (Host().system({}).cores < 2) QSKIP("two ranks need two cores");
        Window window;
        const auto wait = [&] {
            Window::wait_until([&] { return window.bench().sweep.state() == SweepControl::State::idle; });
            window.settle();
        };
        window.go(Tab::measure);
        for (const auto& [field, text] :
             {std::pair{"devices", "mpi"}, {"workload", "dft-allgather"}, {"n", "16,32"}, {"ranks", "2"}})
            window.type(*window.find<QComboBox>(field).lineEdit(), text);
        QTRY_VERIFY(window.find<QPushButton>("start").isEnabled());
        QVERIFY(window.main->page().command_line().find("--ranks 2") != std::string::npos);
        window.click("start");
        wait();
        window.go(Tab::ranks);
        QVERIFY(window.view("model-error").figure().why_empty.find("not calibrated") != std::string::npos);
        window.click("calibrate");
        wait();
        QCOMPARE(window.view("model-error").figure().why_empty, "");
    }
};

QTEST_MAIN(TestRanksPage)
#include "test_ranks_page.moc"
