// The manual stays true: the tutorial's commands run, and every link leads somewhere.
#include <QProcess>
#include <QRegularExpression>

#include "core/device/host.hpp"
#include "core/device/topology.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

const std::filesystem::path source_folder(SOURCE_FOLDER);

QStringList captures(const QString& text, const QString& pattern) {
    QStringList all;
    const QRegularExpression expression(pattern, QRegularExpression::MultilineOption);
    for (const auto& match : expression.globalMatch(text)) all << match.captured(1);
    return all;
}

QStringList anchors_in(const std::filesystem::path& page) {
    QStringList anchors = captures(read_file(page), "^#+ (.*)$");
    for (QString& anchor : anchors)
        anchor = anchor.toLower().remove(QRegularExpression("[^\\w\\- ]")).replace(' ', '-');
    return anchors;
}

}  // namespace

class TestManual : public QObject {
    Q_OBJECT

private slots:
    void the_tutorials_commands_run_and_print_what_it_shows() {
        if (core_count() < 2) QSKIP("the tutorial times two cores");
        const QString tutorial = read_file(source_folder / "docs/tutorial.md");
        QString script = captures(tutorial, "^```sh\\n([^`]*)```").join("");
        // The machine that runs this test may not be idle.
        script.replace(QRegularExpression("(isoscope-cli (measure|run|hybrid)) "), "\\1 --busy-limit 1 ");
        const Folder folder;
        QProcess shell;
        shell.setWorkingDirectory(folder.path());
        shell.start("env", {QString("PREFIX=") + install_prefix().c_str(), "sh", "-ec", script});
        QVERIFY(shell.waitForFinished(900'000));
        QVERIFY2(shell.exitCode() == 0, shell.readAllStandardError().right(2000));
        const QString printed = QString(shell.readAllStandardOutput()).simplified();
        // Blocks marked `text` come from the examples, so they never change. Those marked `console` were timed.
        const QStringList shown = captures(tutorial, "^```text\\n([^`]*)```");
        QVERIFY(shown.size() >= 3);
        for (const QString& block : shown) {
            for (const QString& line : block.split('\n'))
                QVERIFY2(printed.contains(line.simplified()), qPrintable(line));
        }
        QVERIFY(printed.contains("measured_efficiency") && printed.contains("faster"));
        QVERIFY(read_file(folder / "paper/efficiency.pdf").startsWith("%PDF"));
    }

    void every_link_leads_to_a_file_and_a_heading() {
        std::vector pages{source_folder / "README.md", source_folder / "CHANGELOG.md"};
        for (const auto& entry : std::filesystem::directory_iterator(source_folder / "docs")) {
            if (entry.path().extension() == ".md") pages.push_back(entry.path());
        }
        for (const auto& page : pages) {
            for (const QString& link : captures(read_file(page), "\\]\\(([^):]+)\\)")) {
                const QUrl url(link);
                const auto target = url.path().isEmpty() ? page : page.parent_path() / url.path().toStdString();
                QVERIFY2(exists(target) && (!url.hasFragment() || anchors_in(target).contains(url.fragment())),
                         qPrintable(QString(page.filename().c_str()) + ": " + link));
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestManual)
#include "test_manual.moc"
