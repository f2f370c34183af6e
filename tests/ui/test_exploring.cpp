#include <QDialog>
#include <QListWidget>
#include <QMimeData>
#include <QPushButton>
#include <QSlider>
#include <QTabBar>
#include <QWheelEvent>

#include "tests/support/window.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

QPoint place_on(const FigureView& view, double x, double y) {
    return view.painter().frame().value().place(view.figure().x.position(x), view.figure().y.position(y)).toPoint();
}

void move_to(FigureView& view, QPoint at, Qt::MouseButtons held = {}) {
    QMouseEvent move(QEvent::MouseMove, at, view.mapToGlobal(at), Qt::NoButton, held, {});
    QApplication::sendEvent(&view, &move);
}

void drop(MainWindow& window, const std::vector<std::filesystem::path>& files) {
    QList<QUrl> urls;
    for (const auto& file : files) urls << QUrl::fromLocalFile(file.c_str());
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &release);
}

}  // namespace

class TestExploring : public QObject {
    Q_OBJECT

private slots:
    void a_pick_on_the_map_moves_the_slices() {
        Window window;
        window.click("model");
        FigureView& map = window.view("efficiency-map");
        move_to(map, place_on(map, 1024, 16));
        QVERIFY2(map.probe().value().text.find("0.5324, analytic") != std::string::npos, map.probe()->text.c_str());
        QTest::mouseClick(&map, Qt::LeftButton, {}, place_on(map, 1024, 16));
        window.settle();
        QVERIFY(window.view("efficiency-by-size").figure().title.starts_with("Efficiency at p = 16"));
        VERIFY_CLOSE(window.view("efficiency-by-p").figure().traces.at(0).data.at(4).y.value, 0.532446, 1e-5);
        QVERIFY(window.find<QLineEdit>("command line").text().endsWith("--figure efficiency-map --size 1024 --p 16"));
    }

    void sliders_and_exact_entry_redraw() {
        Window window;
        window.click("model");
        const auto efficiency = [&] {
            return window.view("efficiency-by-p").figure().traces.at(0).data.back().y.value;
        };
        const double before = efficiency();
        QTest::keyClick(&window.find<QSlider>("tw"), Qt::Key_PageUp);
        window.settle();
        QVERIFY(efficiency() < before);
        window.type(window.find<QLineEdit>("tw"), "0");
        window.type(window.find<QLineEdit>("ts"), "0");
        QCOMPARE(efficiency(), 1.0);
        window.type(window.find<QLineEdit>("tc"), "-1");
        QVERIFY(window.banner().contains("tc must be"));
        QCOMPARE(window.find<QLineEdit>("tc").text(), "2e-09");
    }

    void a_surface_turns_zooms_reads_out_and_resets() {
        Window window;
        window.click("model");
        FigureView& surface = window.view("efficiency-surface");
        const Camera home = surface.figure().camera;
        const QPoint middle = surface.rect().center();
        move_to(surface, middle);
        const Probe probe = surface.probe().value();
        QVERIFY(QLineF(probe.at, middle).length() < 20);
        QVERIFY(probe.text.find("efficiency = 0.") != std::string::npos);

        QTest::mousePress(&surface, Qt::LeftButton, {}, middle);
        move_to(surface, middle + QPoint(-40, 0), Qt::LeftButton);
        QTest::mouseRelease(&surface, Qt::LeftButton, {}, middle + QPoint(-40, 0));
        QWheelEvent wheel(middle, middle, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&surface, &wheel);
        window.settle();
        QCOMPARE(surface.figure().camera.azimuth, home.azimuth + 20);
        QCOMPARE(surface.figure().camera.zoom, 1.2);
        window.trigger("reset");
        QCOMPARE(surface.figure().camera.azimuth, home.azimuth);
    }

    void overlays_join_the_slices_and_the_legend_toggles() {
        Window window;
        window.click("model");
        window.find<QListWidget>("with").item(0)->setCheckState(Qt::Checked);
        window.settle();
        FigureView& slice = window.view("efficiency-by-p");
        const std::string rival = slice.figure().traces.at(1).name;
        QVERIFY(rival.find("mesh") != std::string::npos);
        QPoint at(0, slice.height());
        while (at.y() > 0 && slice.painter().legend_entry_at(at) != rival)
            at = at.x() < slice.width() ? at + QPoint(5, 0) : QPoint(0, at.y() - 5);
        QTest::mouseClick(&slice, Qt::LeftButton, {}, at);
        window.settle();
        QVERIFY(!slice.figure().shows(rival));
    }

    void a_moved_overlay_does_not_hide_a_change() {
        Window window;
        window.open(lab_snapshot());
        Document& document = window.bench().document;
        write_study(window.folder / "other", cube_snapshot());
        document.set_overlays({window.folder / "other"});
        window.settle();
        std::filesystem::remove(window.folder / "other");
        document.set_excluded({1}, true);
        window.settle();
        QVERIFY(document.catalogue()->snapshot().points.at(0).excluded && document.overlays().empty());
        QVERIFY(window.banner().contains("no longer overlaid"));
    }

    void every_page_and_figure_fits_a_small_screen_in_both_themes() {
        Window window;
        window.open(lab_snapshot());
        for (const bool dark : {false, true}) {
            for (const TabEntry& entry : tab_entries()) {
                window.go(entry.tab);
                const QSize least = window.main->minimumSizeHint();
                QVERIFY(least.width() <= 1366 && least.height() <= 700);
            }
            window.go(Tab::figures);
            for (const FigureType& type : figure_types()) {
                window.bench().set_options({{option::figure, type.name}});
                window.settle();
                FigureView& view = window.view(type.name);
                QCOMPARE(view.grab().toImage().pixelColor(3, 3), Theme::of(dark).paper);
                QCOMPARE(view.painter().drew_body(), view.figure().why_empty.empty());
            }
            window.trigger("dark");
        }
    }

    void dropped_files_open_merge_or_say_what_is_wrong() {
        Window window;
        Snapshot other = lab_snapshot();
        other.systems[0].cores = 8;
        write_study(window.folder / "a", lab_snapshot());
        write_study(window.folder / "b", other);
        drop(*window.main, {window.folder / "a", window.folder / "b"});
        window.settle();
        QCOMPARE(window.bench().document.own_points().size(), 168U);
        QCOMPARE(Study::open(window.folder / "a").snapshot().points.size(), 84U);

        drop(*window.main, {SOURCE_FOLDER "/LICENSE"});
        QTRY_VERIFY(window.find<QLabel>("verdict").text().contains("LICENSE"));
        QVERIFY(!window.find<QPushButton>("do import").isEnabled());
        window.find<QDialog>().reject();
        QCOMPARE(window.bench().document.own_points().size(), 168U);
        drop(*window.main, {window.folder / "a"});
        window.settle();
        QCOMPARE(recent_studies().front(), (window.folder / "a").c_str());
    }

    void the_layout_is_restored() {
        Window window;
        window.main->resize(790, 590);
        window.settle();
        const QSize size = window.main->size();
        window.main->close();
        window.main = std::make_unique<MainWindow>();
        QCOMPARE(window.main->size().height(), size.height());
    }
};

QTEST_MAIN(TestExploring)
#include "test_exploring.moc"
