#include <QAbstractItemModelTester>
#include <QDoubleSpinBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>

#include "core/device/topology.hpp"
#include "tests/support/window.hpp"

using namespace isoscope;
using namespace isoscope::test;
using State = SweepControl::State;

namespace {

void describe_sweep(Window& window, const QString& sizes) {
    window.go(Tab::measure);
    for (const auto& [field, text] :
         {std::pair{"workload", QString("dft")}, {"n", sizes}, {"batch", "1"}, {"threads", "1"}})
        window.type(*window.find<QComboBox>(field).lineEdit(), text);
}

}  // namespace

class TestRunning : public QObject {
    Q_OBJECT

private slots:
    void the_editor_estimates_or_objects() {
        Window window;
        describe_sweep(window, "64,128,2^45");
        const auto& estimate = window.find<QLabel>("estimate");
        QTRY_VERIFY(estimate.text().startsWith("3 points") && estimate.text().contains("1 are beyond"));
        describe_sweep(window, "many");
        QTRY_VERIFY(estimate.text().contains("many") && !window.find<QPushButton>("start").isEnabled());
    }

    void a_sweep_pauses_cancels_resumes_and_measures_again() {
        Window window;
        SweepControl& sweep = window.bench().sweep;
        const Document& document = window.bench().document;
        describe_sweep(window, "2^6:2^10:x2");
        connect(
            &sweep, &SweepControl::measured, this, [&] { window.find<QPushButton>("pause").click(); },
            Qt::SingleShotConnection);
        QTRY_VERIFY(window.find<QPushButton>("start").isEnabled());
        window.click("start");
        Window::wait_until([&] { return sweep.state() == State::paused; });
        window.settle();
        const std::size_t live = document.own_points().size();
        QVERIFY(live >= 1 && live < 5);
        QVERIFY(window.view("time").figure().why_empty.empty());

        window.click("cancel");
        QTRY_COMPARE(sweep.state(), State::idle);
        QCOMPARE(Study::open(document.path()).snapshot().points.size(), live);
        window.click("pause");
        Window::wait_until([&] { return document.own_points().size() == 5 && sweep.state() == State::idle; });

        window.go(Tab::points);
        auto& table = window.find<QTableView>();
        QTRY_COMPARE(table.model()->rowCount(), 5);
        const auto samples = document.own_points()[0].time.count;
        table.selectRow(0);
        QTRY_COMPARE(window.find<QPlainTextEdit>("samples").blockCount(), samples + 1);
        window.trigger("Measure again");
        Window::wait_until([&] { return document.own_points()[0].time.count > samples; });
    }

    void closing_in_mid_run_keeps_the_finished_points() {
        for (const bool pauses : {false, true}) {
            Window window;
            const Document& document = window.bench().document;
            describe_sweep(window, "100:5000");
            QTRY_VERIFY(window.find<QPushButton>("start").isEnabled());
            window.click("start");
            Window::wait_until([&] { return document.own_points().size() >= 2; });
            if (pauses) window.click("pause");
            Window::wait_until([&] { return window.bench().sweep.state() != State::pausing; });
            const auto path = document.path();
            const std::size_t shown = document.own_points().size();
            window.main->close();
            window.main.reset();
            const auto points = Study::open(path).snapshot().points;
            QVERIFY(points.size() >= shown && std::ranges::all_of(points, &Point::usable));
        }
    }

    void points_are_filtered_sorted_excluded_and_brought_back() {
        Window window;
        window.open(lab_snapshot());
        window.go(Tab::points);
        auto& table = window.find<QTableView>();
        const QAbstractItemModelTester tester(table.model());
        window.type(window.find<QLineEdit>("filter"), "cuda");
        int batch = 0;
        while (batch < table.model()->columnCount() && table.model()->headerData(batch, Qt::Horizontal) != "batch")
            ++batch;
        table.sortByColumn(batch, Qt::DescendingOrder);
        QTRY_COMPARE(table.model()->rowCount(), 21);
        QTRY_COMPARE(table.model()->index(0, batch).data().toString(), "16777216");

        const auto fitted = [&] { return window.bench().document.catalogue()->all_series().at(0).points.size(); };
        table.selectRow(0);
        window.trigger("Exclude");
        QCOMPARE(fitted(), 83U);
        QCOMPARE(Study::open(window.folder / "lab.isoscope").snapshot().points.size(), 84U);
        window.trigger("undo");
        QCOMPARE(fitted(), 84U);

        window.trigger("Measure again");
        QTRY_VERIFY(window.banner().contains("another machine"));
        window.type(window.find<QLineEdit>("filter"), "colour=red");
        QTRY_VERIFY(window.find<QLabel>("count").text().contains("colour"));
    }

    void a_hybrid_and_a_design_are_verified_here() {
        if (core_count() < 2) QSKIP("it needs two cores");
        Window window;
        const auto predictions = [&] { return window.bench().document.catalogue()->snapshot().predictions; };
        const auto is_done = [&] { return window.bench().sweep.state() == State::idle && window.bench().is_idle(); };
        window.go(Tab::measure);
        window.type(*window.find<QComboBox>("devices").lineEdit(), "cpu@0,cpu@1");
        window.find<QDoubleSpinBox>("budget").setValue(0.01);
        describe_sweep(window, "2^6:2^11:x2");
        QTRY_VERIFY(window.find<QPushButton>("start").isEnabled());
        window.click("start");
        Window::wait_until([&] { return is_done(); });

        window.go(Tab::hybrid);
        QTRY_VERIFY(window.find<QPushButton>("calibrate").isEnabled());
        window.click("calibrate");
        Window::wait_until([&] { return is_done(); });
        QVERIFY(window.view("timeline").figure().why_empty.empty());
        window.type(window.find<QLineEdit>("sizes"), "1500");
        window.click("verify");
        Window::wait_until([&] { return is_done(); });
        QCOMPARE(window.view("predicted-against-measured").figure().traces.at(1).data.at(0).x,
                 predictions().at(0).measured_seconds);

        window.go(Tab::design);
        const QAbstractItemModelTester tester(window.find<QTableView>().model());
        window.type(window.find<QLineEdit>("design-size"), "1800");
        QTRY_VERIFY(window.find<QPushButton>("verify").isEnabled());
        window.click("verify");
        Window::wait_until([&] { return is_done(); });
        QCOMPARE(predictions().back().problem.n, 1800);
    }

    void another_machine_is_only_predicted() {
        Window window;
        window.open(lab_snapshot());
        window.go(Tab::design);
        QCOMPARE(window.find<QTableView>().model()->index(0, 1).data(), "predicted only");
        QVERIFY(!window.find<QPushButton>("verify").isEnabled());
    }

    void changing_an_example_changes_a_copy() {
        Window window;
        window.click("example");
        Document& document = window.bench().document;
        const auto example = document.path();
        const QByteArray shipped = read_file(example);
        document.set_excluded({document.own_points().front().id}, true);
        window.settle();
        QVERIFY(document.own_points().front().excluded);
        document.save_as(window.folder / "mine.isoscope");
        window.settle();
        QVERIFY(Study::open(window.folder / "mine.isoscope").snapshot().points.front().excluded);
        QCOMPARE(read_file(example), shipped);
    }

    void save_as_replaces_its_target_and_takes_the_next_change() {
        const Window window;
        Document& document = window.bench().document;
        const auto path = window.folder / "taken.isoscope";
        write_study(path, lab_snapshot());
        document.save_as(path);
        document.modify([](Study& study) { study.save_view("mine", {{"theme", "dark"}}); });
        window.settle();
        QCOMPARE(document.path(), path);
        QVERIFY(Study::open(path).snapshot().points.empty());
        QVERIFY(Study::open(path).views().contains("mine"));
    }
};

QTEST_MAIN(TestRunning)
#include "test_running.moc"
