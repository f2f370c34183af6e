#include <QDirIterator>
#include <QRegularExpression>

#include "tests/support/support.hpp"

namespace {

/// Each file under a folder, by its path from the project's root, with what it includes.
std::multimap<QString, QString> includes_under(const QString& folder) {
    std::multimap<QString, QString> found;
    const QDir root(SOURCE_FOLDER);
    const QRegularExpression include(R"(#include ["<](.*)[">])");
    for (QDirIterator files(root.filePath(folder), {"*.hpp", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();) {
        const QString file = files.next();
        for (const auto& match : include.globalMatch(isoscope::test::read_file(file.toStdString())))
            found.emplace(root.relativeFilePath(file), match.captured(1));
    }
    return found;
}

}  // namespace

class TestLayers : public QObject {
    Q_OBJECT

private slots:
    void a_core_folder_includes_only_those_before_it() {
        const QStringList order{"base",     "workload", "space",   "study",  "import", "model",
                                "analysis", "device",   "measure", "figure", "query",  "cluster"};
        const QRegularExpression foreign("^(Q|cuda|cufft|CL/|ui/|app/|gpu/)");
        const auto includes = includes_under("core");
        QVERIFY(includes.size() > 100);
        for (const auto& [file, included] : includes) {
            const bool is_later = included.startsWith("core/") &&
                                  order.indexOf(included.section('/', 1, 1)) > order.indexOf(file.section('/', 1, 1));
            QVERIFY2(!is_later && !included.contains(foreign), qPrintable(file + " includes " + included));
        }
    }

    void only_cluster_sees_mpi() {
        const QRegularExpression mpi(R"(mpi\.h$|^simgrid/)");
        for (const char* folder : {"app", "core", "ui"}) {
            for (const auto& [file, included] : includes_under(folder))
                QVERIFY2(file.startsWith("core/cluster/") || !included.contains(mpi), qPrintable(file));
        }
    }

    void only_plot_sees_a_chart_library() {
        const QRegularExpression chart("qcustomplot|QChart|flat_plot");
        for (const auto& [file, included] : includes_under("ui"))
            QVERIFY2(file.startsWith("ui/plot/") || !included.contains(chart), qPrintable(file));
    }
};

QTEST_APPLESS_MAIN(TestLayers)
#include "test_layers.moc"
