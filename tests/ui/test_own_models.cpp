// Typed formulas and comparisons in the window.
#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QSlider>

#include "tests/support/window.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestOwnModels : public QObject {
    Q_OBJECT

private slots:
    void a_formula_is_typed_mended_saved_and_moved() {
        Window window;
        window.go(Tab::explore);
        window.click("new formula");
        auto& time = window.find<QLineEdit>("time");
        QVERIFY(time.text().startsWith("tc*n*log2(n)/p"));
        QPushButton* save = window.find<QDialogButtonBox>().button(QDialogButtonBox::Save);
        time.setText("n/p + $k*log2(p)");
        save->click();
        QVERIFY(window.find<QLabel>("message").text().contains("position 7"));
        QCOMPARE(time.selectedText(), "$");
        time.setText("n/p + k*log2(p)");
        save->click();
        window.settle();
        QCOMPARE(window.bench().subject().title, "Formula 1");
        QCOMPARE(Study::open(window.bench().document.path()).snapshot().formulas.at("Formula 1").time,
                 "n/p + k*log2(p)");

        window.type(window.find<QLineEdit>("constant k"), "2");
        const Scalability& subject = *window.bench().drawing().scene->subject;
        VERIFY_CLOSE(subject.at(64, subject.nearest_machine(4)).efficiency.value, 0.8, 1e-12);
    }

    void two_systems_are_compared() {
        Window window;
        Snapshot snapshot = lab_snapshot();
        snapshot.systems.emplace_back(snapshot.systems.front()).name = "tuned";
        for (Point point : lab_snapshot().points) {
            point.system = "tuned";
            point.time.median /= 2;
            snapshot.points.push_back(point);
        }
        window.open(snapshot);
        window.go(Tab::compare);
        QTRY_VERIFY(window.find<QLabel>("overall").text().contains("0.5 times"));
    }
};

QTEST_MAIN(TestOwnModels)
#include "test_own_models.moc"
