#include <QClipboard>
#include <QFileDialog>
#include <QFontDatabase>
#include <QInputDialog>
#include <QJsonDocument>
#include <QListWidget>
#include <QMenu>
#include <QProcess>
#include <QSvgRenderer>
#include <QXmlStreamReader>

#include "core/device/host.hpp"
#include "tests/support/window.hpp"
#include "ui/publish/report_file.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

int run_in(const Folder& folder, const QString& command) {
    QProcess shell;
    shell.setWorkingDirectory(folder.path());
    shell.start("sh", {"-c", QString("PATH='%1':$PATH; ").arg((install_prefix() / "bin").c_str()) + command});
    return shell.waitForFinished(120'000) ? shell.exitCode() : -1;
}

}  // namespace

class TestPublishing : public QObject {
    Q_OBJECT

private slots:
    void the_dialog_and_the_command_line_write_the_same_files() {
        Window window;
        window.open(lab_snapshot());
        window.type(window.find<QLineEdit>("gpu-speed"), "2");
        window.trigger("export");
        const QString title = "<b>$(x) & 'y'";
        window.type(window.find<QLineEdit>("title"), title);
        window.choose("preset", "IEEE, one column");
        window.find<QListWidget>("legend").item(0)->setText("lines of equal E");
        const QString typeface = QFontDatabase::families().front();
        window.choose("font", typeface);
        window.type(window.find<QLineEdit>("folder"), window.folder.filePath("out"));
        window.click("export");
        QTRY_VERIFY_WITH_TIMEOUT(window.banner().startsWith("Wrote 5 files"), 30'000);

        const auto stem = window.folder / "out/efficiency-surface.";
        const QByteArray svg = read_file(stem.string() + "svg");
        QVERIFY(QSvgRenderer(svg).isValid() && svg.contains("width=\"88.9mm\"") && !svg.contains("<image"));
        QVERIFY(svg.contains("&lt;b&gt;$(x) &amp; 'y'"));
        QVERIFY(svg.contains("lines of equal E") && !svg.contains(">contours<") &&
                svg.contains("font-family=\"" + typeface.toUtf8()));
        QVERIFY(!svg.contains("Baseline") &&
                read_file(window.folder / "out/efficiency-surface-caption.txt").contains("Baseline"));
        QCOMPARE(QImage((stem.string() + "png").c_str()).width(), 700);
        QVERIFY(read_file(stem.string() + "pdf").contains("/MediaBox [0 0 252"));

        QCOMPARE(run_in(window.folder,
                        window.find<QLineEdit>("command line").text().replace("--format pdf", "--format svg,csv")),
                 0);
        QCOMPARE(read_file(window.folder / "figures/efficiency-surface.svg"), svg);
        QCOMPARE(read_file(window.folder / "figures/efficiency-surface.csv"), read_file(stem.string() + "csv"));
    }

    void a_table_saves_as_the_csv_of_its_command_line() {
        Window window;
        window.open(lab_snapshot());
        window.go(Tab::points);
        QTimer::singleShot(0, this, [&] {
            auto& dialog = window.find<QFileDialog>();
            dialog.selectFile(window.folder.filePath("saved.csv"));
            static_cast<QDialog&>(dialog).accept();
        });
        window.trigger("csv");
        QCOMPARE(run_in(window.folder, window.find<QLineEdit>("command line").text() + " >printed.csv"), 0);
        QVERIFY(read_file(window.folder / "printed.csv").count('\n') > 20);
        QCOMPARE(read_file(window.folder / "saved.csv"), read_file(window.folder / "printed.csv"));
    }

    void an_unknown_typeface_is_refused() {
        const Folder folder;
        QCOMPARE(run_in(folder, "isoscope export --figure speedup --font 'No Such Face' --out figures"), 2);
    }

    void export_all_names_files_for_their_figures() {
        Window window;
        window.click("model");
        window.trigger("export all");
        window.type(window.find<QLineEdit>("folder"), window.folder.path());
        window.click("export");
        QTRY_VERIFY_WITH_TIMEOUT(window.banner().startsWith("Wrote"), 120'000);
        for (const char* name : {"speedup-surface.svg", "isoefficiency.pdf", "winner-map.png", "amdahl.csv"})
            QVERIFY2(!read_file(window.folder / "binary-exchange-hypercube" / name).isEmpty(), name);
    }

    void a_saved_view_comes_back() {
        Window window;
        window.open(lab_snapshot());
        window.choose("subject", "Transpose");
        window.type(window.find<QLineEdit>("ts"), "1e-6");
        const QString command = window.find<QLineEdit>("command line").text();
        QTimer::singleShot(0, this, [&] { window.find<QInputDialog>().accept(); });
        window.trigger("save view");
        window.trigger("defaults");
        window.choose("subject", "lab");

        auto* saved = window.main->findChild<QMenu*>("saved views");
        emit qobject_cast<QMenu*>(saved->parent())->aboutToShow();
        saved->actions().at(0)->trigger();
        window.settle();
        QCOMPARE(window.find<QLineEdit>("command line").text(), command);
        QCOMPARE(run_in(window.folder, "isoscope export lab.isoscope --view efficiency-surface --out . --format svg"),
                 0);
        QVERIFY(read_file(window.folder / "efficiency-surface.svg").contains("= 1 µs"));
    }

    void figures_tables_and_formulas_are_copied() {
        Window window;
        window.click("model");
        window.trigger("copy");
        QCOMPARE(QApplication::clipboard()->image().width(), 1417);
        window.go(Tab::model);
        window.trigger("latex");
        QVERIFY(QApplication::clipboard()->text().contains("\\log") &&
                QApplication::clipboard()->text().contains("\\begin{tabular}"));
    }

    void the_report_is_written_and_keeps_text_as_text() {
        const Folder folder;
        write_study(folder / "lab", lab_snapshot());
        QCOMPARE(run_in(folder, "isoscope report lab --out r.pdf"), 0);
        QVERIFY(read_file(folder / "r.pdf").count("/Type /Page\n") >= 6);
        QCOMPARE(run_in(folder, "isoscope report lab --out lab"), 2);
        QCOMPARE(
            run_in(
                folder,
                R"sh(isoscope export --figure time --subject direct-hypercube --title '(-6.6% + 2×3)' --format pdf --out . &&
            pdftotext time.pdf - | grep -F '(-6.6% + 2×3)')sh"),
            0);
        QVERIFY(to_html("<img src=x>", {}, Theme::of(false)).contains("&lt;img"));
    }

    void an_export_draws_every_size_and_nothing_that_is_hidden() {
        const Folder folder;
        QCOMPARE(run_in(folder, R"(set -e; echo n,p,seconds >t.csv
            for n in 10 20 30 40 50 60; do echo $n,1,$n; echo $n,2,8; done >>t.csv
            isoscope-cli import t.csv --study s
            isoscope export s --subject t-times --figure speedup --format svg,csv --hide ideal --title '' --out .)"),
                 0);
        QCOMPARE(read_file(folder / "speedup.csv").count("imported"), 12);
        const QByteArray svg = read_file(folder / "speedup.svg");
        QVERIFY(svg.contains(">n = 10<") && !svg.contains(">ideal<") && !svg.contains("times on t"));
        QCOMPARE(run_in(folder, "isoscope export s --subject t-times --figure speedup --hide imported --out ."), 2);
    }

    void odd_names_stay_text_in_every_output() {
        const Folder folder;
        const QString name = "=1+1 \"q\" 'r'; <b>&amp; $x_1% Ωж漢";
        Snapshot snapshot = lab_snapshot();
        snapshot.systems[0].name = name.toStdString();
        for (Point& point : snapshot.points) point.system = snapshot.systems[0].name;
        write_study(folder / "odd", snapshot);
        QCOMPARE(run_in(folder,
                        "for f in csv json; do isoscope-cli show odd --format $f >$f || exit; done; "
                        "isoscope-cli show odd --systems --format latex >latex && "
                        "isoscope-cli show csv --format json >again && isoscope report odd --out r.pdf && "
                        "isoscope export odd --figure efficiency --format svg --caption on --out out"),
                 0);
        QVERIFY(read_file(folder / "csv").contains("\"'=1+1 \"\"q\"\" 'r'; <b>"));
        QVERIFY(read_file(folder / "latex").contains(R"(\textless{}b\textgreater{}\&amp; \$x\_1\%)"));
        for (const char* file : {"json", "again"})
            QCOMPARE(QJsonDocument::fromJson(read_file(folder / file))["rows"][0]["system"].toString(), name);
        QString drawn;
        for (const auto& file : std::filesystem::recursive_directory_iterator(folder / "out")) {
            if (file.is_directory()) continue;
            QXmlStreamReader svg(read_file(file));
            QVERIFY(svg.readNextStartElement());
            drawn += svg.readElementText(QXmlStreamReader::IncludeChildElements);
            QVERIFY(!svg.hasError());
        }
        QVERIFY(drawn.contains("<b>&amp;"));
    }

    void a_locale_with_decimal_commas_changes_no_file() {
        const Folder folder;
        write_study(folder / "lab", lab_snapshot());
        QCOMPARE(run_in(folder, R"(set -e; export LOCPATH=$PWD; localedef -i de_DE -f UTF-8 ./de_DE.UTF-8
            test $(LC_ALL=de_DE.UTF-8 locale decimal_point) = ,
            for name in C de_DE; do
                export LC_ALL=$name.UTF-8
                isoscope export lab --figure efficiency --format svg,csv --caption on --out $name
                isoscope-cli show lab --format csv >$name/points.csv
                isoscope-cli fit $name/points.csv --method trees --inputs batch,threads --format json >$name/fit.json
            done
            diff -r C de_DE)"),
                 0);
    }

    void what_cannot_be_exported_is_refused() {
        const Folder folder;
        for (const char* options : {"--format gif", "--figure pie", "--subject nobody",
                                    "--width 40 --height 40 --font-size 30", "--efficiency 2", "missing.isoscope"})
            QVERIFY2(run_in(folder, QString("isoscope export --out o ") + options) == 2, options);
        QVERIFY(QDir(folder.path()).isEmpty());
    }
};

QTEST_MAIN(TestPublishing)

#include "test_publishing.moc"
