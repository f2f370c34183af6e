// How quickly the window answers, and how much its drawing changes the timings.
#include <utility>

#include <SQLiteCpp/Database.h>
#include <fmt/format.h>

#include <QApplication>
#include <QLineEdit>
#include <QProcess>
#include <QSettings>
#include <QSlider>
#include <QTableView>
#include <QTemporaryDir>

#include "core/base/error.hpp"
#include "core/device/topology.hpp"
#include "core/measure/quick_study.hpp"
#include "tests/benchmarks/comparison.hpp"
#include "ui/main_window.hpp"

namespace {

using namespace isoscope;
using namespace isoscope::bench;

/// Sleeps between events, as the real loop does.
void wait_until(const std::function<bool()>& done) {
    QTimer tick;
    tick.start(50);
    while (!done()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
}

void settle(MainWindow& window) {
    wait_until([&] { return window.workbench().is_idle(); });
}

void linger(double seconds) {
    wait_until([&, watch = Stopwatch()] { return watch.seconds() > seconds; });
}

/// The longest wait, in ms, of a timer that wants to fire every 10.
double longest_stall(const std::function<void()>& work) {
    double longest = 0;
    Stopwatch since;
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout,
                     [&] { longest = std::max(longest, std::exchange(since, {}).seconds()); });
    pulse.start(10);
    work();
    return 1e3 * longest;
}

void time_surface(Report& report) {
    const Catalogue catalogue;
    Figure figure = build_figure(Scene(catalogue, {}), "efficiency-surface");
    const MppModel model(MppKind::cube, {2e-9, 25e-9, 4e-9});
    Grid& grid = figure.grid = {};
    for (int k = 0; k < 64; ++k) {
        grid.x.push_back(std::exp2(10 + k / 3.0));
        grid.y.push_back(std::exp2(k / 6.3));
    }
    grid.row_labels.resize(64);
    for (const double p : grid.y) {
        for (const double n : grid.x) grid.cells.push_back({model.run(std::log2(n), p).efficiency});
    }
    for (Contour& contour : figure.contours)
        contour.segments = trace_contour(grid, heights(grid, figure.z), contour.level);

    FigureView view;
    view.resize(1280, 800);
    view.show();
    linger(0.2);
    std::vector<double> times;
    for (int azimuth = -180; azimuth < 180; azimuth += 3) {
        figure.camera.azimuth = azimuth;
        const Stopwatch watch;
        view.set_figure(figure);
        view.repaint();
        times.push_back(1e3 * watch.seconds());
    }
    report.at_most("a 64×64 surface at 1280×800, in ms", median(times), 16,
                   fmt::format("slowest {:.1f}", std::ranges::max(times)));
}

void time_slider(Report& report, MainWindow& window, const ViewOption& option, const std::string& what) {
    window.show_tab(Tab::explore);
    settle(window);
    auto* slider = window.findChild<QSlider*>(option.name.c_str());
    std::vector<double> times;
    for (int position = 60; position < 120; ++position) {
        const Stopwatch watch;
        slider->setValue(position);
        settle(window);
        times.push_back(1e3 * watch.seconds());
    }
    report.at_most(fmt::format("a slider move to four figures, {}, in ms", what), median(times), 33,
                   fmt::format("slowest {:.1f}", std::ranges::max(times)));
    window.workbench().set_options({{option, ""}});
}

/// Copies of one point, with made-up times. Its origin says so, and it is thrown away afterwards.
void write_large_study(const std::filesystem::path& path) {
    Study study = Study::open_or_create(path);
    study.add_system({"bulk", 16});
    study.record({.system = "bulk", .problem = {"dft", 1}, .setup = solo_setup("cpu", 1), .origin = Origin::simulated},
                 {{1e-6}});
    SQLite::Database(path, SQLite::OPEN_READWRITE).exec(R"(
        CREATE TEMP TABLE bulk AS WITH RECURSIVE k(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM k WHERE i < 99999)
            SELECT i, points.* FROM k, points;
        UPDATE bulk SET id = i + 1, n = 1 + i / 10 * 7, settings = json_object('threads', 1 + i % 10);
        UPDATE bulk SET seconds = 1e-6 + 1e-10 * n * n / (1 + i % 10);
        UPDATE bulk SET low = seconds, high = seconds;
        ALTER TABLE bulk DROP COLUMN i;
        INSERT INTO points SELECT * FROM bulk)");
}

void tour_large_study(MainWindow& window, const std::filesystem::path& path) {
    Workbench& bench = window.workbench();
    bench.document.open(path);
    settle(window);
    if (bench.document.own_points().size() != 100'000) throw RunError("the large study did not open");
    for (const Tab tab : {Tab::explore, Tab::hybrid, Tab::design, Tab::model, Tab::measure, Tab::figures}) {
        window.show_tab(tab);
        settle(window);
    }
    for (const FigureType& type : figure_types()) {
        bench.set_options({{option::figure, type.name}});
        settle(window);
    }
    window.show_tab(Tab::points);
    linger(0.5);
    auto* table = window.findChild<QTableView*>();
    table->sortByColumn(10, Qt::DescendingOrder);
    linger(0.5);
    table->selectAll();
    linger(0.3);
    window.findChild<QLineEdit*>("filter")->setText("dft threads>5");
    linger(1);
    window.findChild<QAction*>("Exclude")->trigger();
    settle(window);
    linger(1);
    bench.document.close();
    settle(window);
}

std::vector<Point> sweep_in(MainWindow& window, const std::vector<Task>& tasks, const SweepOptions& options) {
    Workbench& bench = window.workbench();
    bench.document.close();
    window.show_tab(Tab::measure);
    bench.sweep.start([=] { return tasks; }, options);
    settle(window);
    wait_until([&] { return bench.sweep.state() == SweepControl::State::idle && bench.is_idle(); });
    return {bench.document.own_points().begin(), bench.document.own_points().end()};
}

void time_live_run(Report& report, MainWindow& window) {
    const auto tasks = plan_sweep(
        {{"workload", "dft"}, {"n", "2^8:2^13:x2"}, {"threads", fmt::format("1,{}", core_count())}}, core_count());
    const SweepOptions options{quick_study_options().measure};
    report.at_most("longest stall during a run, in ms", longest_stall([&] { sweep_in(window, tasks, options); }), 100);

    std::vector<double> ratios;
    for (int round = 0; round < 8; ++round) {
        for (const Point& drawn : sweep_in(window, tasks, options)) {
            const Point alone =
                measure_point(window.workbench().sweep.host(), {drawn.problem, drawn.setup}, options.measure).point;
            ratios.push_back(drawn.time.median / alone.time.median);
        }
    }
    const Summary ratio = summarise(ratios);
    Report::note("a point's time with live figures, over its time with none", ratio.median,
                 fmt::format("95% interval {:.3f} to {:.3f}, {} pairs", ratio.low, ratio.high, ratio.count));
}

void time_opening(Report& report) {
    const Stopwatch watch;
    if (QProcess::execute(QCoreApplication::applicationFilePath(), {"--open-and-close"}) != 0)
        throw RunError("the window did not open");
    report.at_most("from starting the program to a painted window, in ms", 1e3 * watch.seconds(), 1000);
}

}  // namespace

int main(int argc, char** argv) {
    return run([&](Report& report) {
        if (qEnvironmentVariableIsEmpty("DISPLAY")) qputenv("QT_QPA_PLATFORM", "offscreen");
        const QTemporaryDir folder;
        qputenv("XDG_DATA_HOME", folder.path().toUtf8());
        qputenv("XDG_CONFIG_HOME", folder.path().toUtf8());
        const QApplication application(argc, argv);
        set_up_application();
        MainWindow window;
        window.show();
        if (argc > 1) return static_cast<void>(window.grab());

        time_opening(report);
        time_surface(report);
        time_slider(report, window, option::tw, "hypercube");
        window.workbench().document.open(example_path("h100"));
        settle(window);
        time_slider(report, window, option::gpu_speed, "H100 example");
        const std::filesystem::path large = folder.filePath("large.isoscope").toStdString();
        write_large_study(large);
        report.at_most("longest stall with 100,000 points, in ms",
                       longest_stall([&] { tour_large_study(window, large); }), 100);
        time_live_run(report, window);
    });
}
