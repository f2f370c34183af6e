#include <fstream>

#include <QPushButton>
#include <QSlider>
#include <QTabWidget>
#include <QTableView>
#include <QTextBrowser>

#include "tests/support/window.hpp"
#include "ui/widgets/import_dialog.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestFitPage : public QObject {
    Q_OBJECT

private slots:
    void a_table_is_assigned_imported_and_asked_what_if() {
        Window window;
        window.open(lab_snapshot());
        window.bench().choose_subject(window.bench().subject().id);
        window.go(Tab::start);
        std::ofstream file(window.folder / "runs.csv");
        file << "cells,ranks,cost\n";
        for (const int cells : {100, 200, 400, 800}) {
            for (const int ranks : {1, 2, 4, 8}) file << cells << ',' << ranks << ',' << 5 + 8 * cells / ranks << '\n';
        }
        file.close();
        (new ImportDialog(window.bench(), {window.folder / "runs.csv"}, window.main.get()))->open();
        QTRY_VERIFY(window.find<QLabel>("verdict").text().contains("known for the time"));
        QVERIFY(window.find<QComboBox>("readings").itemText(0).contains("--time=cost"));
        for (const auto& [field, text] : {std::pair{"size", "cells"}, {"time", "cost"}, {"time-unit", "ms"}})
            window.type(*window.find<QComboBox>(field).lineEdit(), text);
        QTRY_VERIFY(window.find<QPushButton>("do import").isEnabled());
        QVERIFY(window.find<QLabel>("verdict").text().startsWith("16 points"));
        VERIFY_CLOSE(window.find<QDialog>().findChild<FigureView*>()->figure().traces.at(0).data.back().y.value,
                     805.0 / 105, 1e-9);
        window.click("do import");
        QCOMPARE(window.bench().document.own_points().size(), 84U + 16U);
        QCOMPARE(window.bench().subject().id, "runs-times");

        window.go(Tab::fit);
        window.find<QTabWidget>("fit views").setCurrentIndex(1);
        const auto text = [&] { return window.find<QTextBrowser>("statistics").toPlainText(); };
        QVERIFY2(text().contains("0.005 + 0.008 cells/ranks"), qPrintable(text()));
        window.type(window.find<QLineEdit>("value of cells"), "4000");
        window.find<QSlider>("move ranks").setValue(3);
        window.settle();
        QVERIFY2(text().contains("cells = 4000, ranks = 8") && text().contains("extrapolated"), qPrintable(text()));
        QVERIFY(window.view("q-q").figure().why_empty.empty());
    }

    void a_time_without_a_unit_is_shown_without_one() {
        Window window;
        std::ofstream(window.folder / "bare.csv") << "p,time\n1,0.125\n";
        auto* dialog = new ImportDialog(window.bench(), {window.folder / "bare.csv"}, window.main.get());
        dialog->open();
        QTRY_VERIFY(window.find<QPushButton>("do import").isEnabled());
        const auto cells_with = [&](const char* text) {
            qsizetype count = 0;
            for (const auto* view : window.main->findChildren<QTableView*>()) {
                const QAbstractItemModel* model = view->model();
                for (int column = 0; model != nullptr && column < model->columnCount(); ++column)
                    count += model->match(model->index(0, column), Qt::DisplayRole, text, -1, Qt::MatchExactly).size();
            }
            return count;
        };
        QCOMPARE(cells_with("125 ms"), 0);
        QCOMPARE(cells_with("0.125"), 2);
        window.click("do import");
        window.go(Tab::points);
        QCOMPARE(cells_with("125 ms"), 0);
        QVERIFY(cells_with("0.125") > 0);
    }

    void the_dialog_marks_the_column_that_it_asks_about() {
        Window window;
        std::ofstream(window.folder / "steps.csv") << "p,steps,seconds\n1,10,8\n2,20,9\n";
        (new ImportDialog(window.bench(), {window.folder / "steps.csv"}, window.main.get()))->open();
        QTRY_VERIFY(window.find<QLabel>("verdict").text().contains("'steps'"));
        QVERIFY(!window.find<QPushButton>("do import").isEnabled());
        QCOMPARE(window.find<QComboBox>("role of p").currentText(), "processors");
        auto& role = window.find<QComboBox>("role of steps");
        QCOMPARE(role.currentIndex(), -1);
        role.setCurrentText("size");
        emit role.activated(role.currentIndex());
        QTRY_VERIFY(window.find<QPushButton>("do import").isEnabled());
        QCOMPARE(window.find<QComboBox>("size").currentText(), "steps");
    }
};

QTEST_MAIN(TestFitPage)
#include "test_fit_page.moc"
