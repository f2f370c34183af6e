// Runs the command line that each page shows, and compares what it gives with the page.
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTableView>

#include "tests/support/window.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

/// What the page's command prints, with `before` in it replaced. A shell reads the line, as the user's would.
QByteArray output_of(const Window& window, const QString& before, const QString& after) {
    QString line = QString::fromStdString(window.main->page().command_line());
    before.isEmpty() ? line.append(after) : line.replace(before, after);
    QProcess shell;
    shell.setWorkingDirectory(window.folder.path());
    shell.start("sh", {"-c", QString::fromStdString(shell_quote((install_prefix() / "bin").string())) + "/" + line});
    if (!shell.waitForFinished(120'000) || shell.exitCode() != 0)
        throw RunError((line + ": " + shell.readAllStandardError()).toStdString());
    return shell.readAllStandardOutput();
}

QJsonObject json_of(const Window& window, const QString& more = {}) {
    return QJsonDocument::fromJson(output_of(window, "", more + " --format json")).object();
}

}  // namespace

class TestCommands : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        declare(Parameter{.name = "loop_unroll", .label = "Unroll", .most = 8, .usual = "1", .devices = {"opencl"}});
    }

    void a_declared_setting_has_a_field_where_it_applies() {
        Window window;
        window.go(Tab::measure);
        QVERIFY(window.main->findChild<QComboBox*>("loop-unroll")->isHidden());
        window.type(*window.find<QComboBox>("devices").lineEdit(), "opencl:0");
        window.type(*window.find<QComboBox>("loop-unroll").lineEdit(), "2,4");
        QVERIFY(window.main->page().command_line().find("--loop-unroll 2,4") != std::string::npos);
    }

    void pages_of_figures() {
        for (const Tab tab : {Tab::explore, Tab::figures, Tab::hybrid, Tab::design, Tab::devices, Tab::ranks}) {
            Window window;
            window.open(tab == Tab::ranks ? cube_snapshot() : profiled_snapshot());
            window.bench().set_options({{option::efficiency, "0.7"}, {option::gpu_speed, "2"}});
            window.go(tab);
            int compared = 0;
            for (const Figure& figure : std::vector(window.bench().drawing().figures)) {
                if (!figure.why_empty.empty()) continue;
                window.bench().set_options({{option::figure, figure.name}});
                window.settle();
                output_of(window, "--format pdf", "--format csv");
                QCOMPARE(read_file(window.folder / "figures" / (figure.name + ".csv")).toStdString(),
                         to_csv(figure_table(figure)));
                ++compared;
            }
            QVERIFY(compared > 0);
        }
    }

    void the_fit_page_and_its_default_inputs() {
        Window window;
        window.open(lab_snapshot());
        window.go(Tab::fit);
        const Fit& fit = window.bench().drawing().fit->fit;
        for (const QByteArray& output :
             {output_of(window, "", " --format json"), output_of(window, "--inputs=batch,threads", "--format json")}) {
            const QJsonArray rows = QJsonDocument::fromJson(output)["rows"].toArray();
            QCOMPARE(rows.size(), 1);
            QCOMPARE(rows[0]["formula"].toString().toStdString(), fit.model->formula().text);
            QCOMPARE(rows[0]["cv_error"].toDouble(), fit.cv_error);
        }
    }

    void the_gather_page() {
        Window window;
        window.go(Tab::gather);
        window.bench().set_options({{option::ports, "full"}});
        window.settle();
        const auto plan = window.bench().document.catalogue()->gather_plan(window.bench().view(), {});
        const QByteArray printed = output_of(window, "", " --format csv");
        QCOMPARE(printed.toStdString(), to_csv(gather_table(*plan, "period")));
    }

    void the_points_page() {
        Window window;
        window.open(lab_snapshot());
        window.go(Tab::points);
        window.type(window.find<QLineEdit>("filter"), "cuda batch>=2^22");
        const QAbstractItemModel& shown = *window.find<QTableView>().model();
        QTRY_COMPARE(shown.rowCount(), 3);
        const QJsonArray rows =
            QJsonDocument::fromJson(output_of(window, "--format csv", "--format json"))["rows"].toArray();
        QCOMPARE(rows.size(), 3);
        for (int column = 0; column < shown.columnCount(); ++column) {
            const QString name = shown.headerData(column, Qt::Horizontal).toString();
            QVERIFY2(rows[2].toObject().contains(name) || name == "loop_unroll", qPrintable(name));
            if (name == "batch") QCOMPARE(shown.index(2, column).data().toInt(), rows[2][name].toInt());
        }
    }

    void the_measure_page() {
        Window window;
        window.go(Tab::measure);
        window.type(*window.find<QComboBox>("precision").lineEdit(), "f32,f64");
        const int points = json_of(window, " --dry-run").value("rows")[0]["points"].toInt();
        QTRY_VERIFY(window.find<QLabel>("estimate").text().startsWith(QString("%1 points").arg(points)));
    }

    void the_model_page() {
        Window window;
        window.open(lab_snapshot());
        window.go(Tab::model);
        output_of(window, "", "");
        QVERIFY(read_file(window.folder / "report.pdf").startsWith("%PDF"));
    }
};

QTEST_MAIN(TestCommands)
#include "test_commands.moc"
