#include "ui/main_window.hpp"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QPainter>
#include <QPushButton>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QSvgRenderer>
#include <QTabBar>
#include <QVBoxLayout>

#include "core/analysis/scaling/measured_scaling.hpp"
#include "ui/pages/compare_page.hpp"
#include "ui/pages/design_page.hpp"
#include "ui/pages/devices_page.hpp"
#include "ui/pages/explore_page.hpp"
#include "ui/pages/figures_page.hpp"
#include "ui/pages/fit_page.hpp"
#include "ui/pages/gather_page.hpp"
#include "ui/pages/hybrid_page.hpp"
#include "ui/pages/measure_page.hpp"
#include "ui/pages/model_page.hpp"
#include "ui/pages/points_page.hpp"
#include "ui/pages/program_page.hpp"
#include "ui/pages/ranks_page.hpp"
#include "ui/pages/start_page.hpp"
#include "ui/text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/control_panel.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {
namespace {

std::vector<std::filesystem::path> files_in(const QMimeData& data) {
    std::vector<std::filesystem::path> files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) files.push_back(to_path(url.toLocalFile()));
    }
    return files;
}

}  // namespace

void set_up_application() {
    QApplication::setOrganizationName("Isoscope");
    QApplication::setApplicationName("Isoscope");
    QApplication::setStyle("Fusion");
    QApplication::setFont(product_font());
    QPixmap icon(128, 128);
    icon.fill(Qt::transparent);
    QPainter painter(&icon);
    QSvgRenderer(QString(":/icons/isoscope.svg")).render(&painter);
    painter.end();
    QApplication::setWindowIcon(icon);
}

MainWindow::MainWindow()
    : commands_(bench_, *this, [this]() -> Page& { return page(); }),
      tabs_(new QTabBar),
      pages_(new QStackedWidget),
      controls_(new ControlPanel(bench_)),
      command_line_(new QLineEdit) {
    add_pages();
    tabs_->setExpanding(false);
    tabs_->setDocumentMode(true);
    QLabel* status = hint_label();
    status->setWordWrap(false);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 0, 10, 0);
    top->addWidget(tabs_, 1);
    top->addWidget(status);
    auto* splitter = new QSplitter;
    splitter->setObjectName("controls");
    splitter->addWidget(controls_);
    splitter->addWidget(pages_);
    splitter->setStretchFactor(1, 1);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({280, 1000});

    auto* banner = new Banner(bench_.messages);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(banner);
    layout->addWidget(splitter, 1);
    layout->addWidget(command_strip());
    setAcceptDrops(true);

    SweepControl& sweep = bench_.sweep;
    connect(&bench_.messages, &Messages::status, status, &QLabel::setText);
    connect(&sweep, &SweepControl::progressed, status, [status](const QString&, int done, int total) {
        status->setText(QString("Measuring %1 of %2").arg(done + 1).arg(total));
    });
    connect(&sweep, &SweepControl::state_changed, this, [this, status] {
        const auto state = bench_.sweep.state();
        status->setText(state == SweepControl::State::paused ? "Paused" : "");
        if (state == SweepControl::State::running && tabs_->currentIndex() == 0) show_tab(Tab::measure);
    });
    connect(&bench_.document, &Document::replaced, banner, &QWidget::hide);
    connect(&bench_.document, &Document::replaced, this, [this] {
        if (!bench_.document.path().empty())
            connect(&bench_.document, &Document::changed, this, &MainWindow::show_subject, Qt::SingleShotConnection);
    });
    connect(&bench_.document, &Document::imported, this, &MainWindow::show_subject);
    connect(&bench_.document, &Document::changed, this, &MainWindow::follow_study);
    connect(&commands_, &Commands::view_restored, this, [this] { show_tab(Tab::figures); });

    const QSettings settings;
    if (!restoreGeometry(settings.value("layout/window").toByteArray())) resize(1340, 700);
    for (QSplitter* each : findChildren<QSplitter*>())
        each->restoreState(settings.value("layout/" + each->objectName()).toByteArray());
    emit bench_.view_changed();
    follow_study();
    follow_page();
}

// The pages use the workbench, so they must go first.
MainWindow::~MainWindow() {
    delete takeCentralWidget();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::add_pages() {
    auto* start = new StartPage(bench_);
    connect(start, &StartPage::open_wanted, this, [this](const QString& path) { commands_.open({to_path(path)}); });
    connect(start, &StartPage::browse_wanted, commands_.find("open"), &QAction::trigger);
    connect(start, &StartPage::import_wanted, commands_.find("import"), &QAction::trigger);
    connect(start, &StartPage::model_wanted, this, [this] {
        bench_.choose_subject(
            std::ranges::find(bench_.document.catalogue()->subjects(), MppKind::cube, &Subject::built_in)->id);
        show_tab(Tab::explore);
    });
    const auto commands = [this](std::initializer_list<const char*> names) {
        QList<QAction*> actions;
        for (const char* name : names) actions << commands_.find(name);
        return actions;
    };
    const std::vector<std::pair<const char*, Page*>> pages{
        {"Start", start},
        {"Measure", new MeasurePage(bench_)},
        {"Explore", new ExplorePage(bench_)},
        {"Figures", new FiguresPage(bench_, commands({"reset", "copy", "export"}))},
        {"Hybrid", new HybridPage(bench_)},
        {"Design", new DesignPage(bench_)},
        {"Devices", new DevicesPage(bench_)},
        {"Ranks", new RanksPage(bench_)},
        {"Gather", new GatherPage(bench_)},
        {"Fit", new FitPage(bench_)},
        {"Model", new ModelPage(bench_, commands({"latex", "report"}))},
        {"Points", new PointsPage(bench_, commands({"undo", "latex"}))},
        {"Compare", new ComparePage(bench_)},
        {"Program", new ProgramPage(bench_)}};
    for (const auto& [name, added] : pages) {
        const int index = tabs_->addTab(name);
        // C and P are taken, so Compare has B, for before and after, and Program has R, for run.
        const QKeySequence keys(index < 9 ? QString("Ctrl+%1").arg(index + 1)
                                          : QString("Ctrl+Shift+%1").arg(QString("FMPBR")[index - 9]));
        tabs_->setTabToolTip(index, keys.toString());
        connect(new QShortcut(keys, this), &QShortcut::activated, this,
                [this, index] { tabs_->setCurrentIndex(index); });
        pages_->addWidget(added);
        connect(added, &Page::changed, this, &MainWindow::follow_page);
        if (!added->has_controls()) continue;
        for (FigureView* view : added->findChildren<FigureView*>()) {
            view->setContextMenuPolicy(Qt::ActionsContextMenu);
            view->addActions(commands({"reset", "copy", "latex", "export"}));
        }
    }
    connect(tabs_, &QTabBar::currentChanged, this, [this](int index) {
        pages_->setCurrentIndex(index);
        follow_page();
    });
}

QWidget* MainWindow::command_strip() {
    command_line_->setObjectName("command line");
    command_line_->setReadOnly(true);
    command_line_->setFont(product_font(12));
    command_line_->setToolTip("This command does the same with no window");
    auto* copy = new QPushButton("Copy");
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(qt(page().command_line())); });
    QLabel* label = hint_label("Command line");
    label->setWordWrap(false);
    auto* strip = new QWidget;
    auto* layout = new QHBoxLayout(strip);
    layout->setContentsMargins(10, 5, 8, 5);
    layout->addWidget(label);
    layout->addWidget(command_line_, 1);
    layout->addWidget(copy);
    return strip;
}

void MainWindow::show_subject() {
    if (tabs_->currentIndex() != 0) return;
    const Snapshot& snapshot = bench_.document.catalogue()->snapshot();
    const auto is_parallel = [](const Point& point) {
        return point.setup.device.is_hybrid() || point.setup.ranks() > 0;
    };
    if (!snapshot.peaks.empty() && std::ranges::none_of(snapshot.points, is_parallel)) return show_tab(Tab::devices);
    const Subject& subject = bench_.subject();
    const bool has_one_p = subject.is_only_points() && scalable_devices(*subject.series).empty();
    show_tab(!subject.has_curves || has_one_p ? Tab::fit : subject.has_rank_model ? Tab::ranks : Tab::explore);
}

void MainWindow::show_tab(Tab tab) {
    tabs_->setCurrentIndex(static_cast<int>(tab));
}

Page& MainWindow::page() const {
    return *static_cast<Page*>(pages_->currentWidget());
}

void MainWindow::follow_page() {
    controls_->show_instead(page().own_controls());
    controls_->set_needs_constants(page().needs_constants());
    controls_->setVisible(page().has_controls());
    command_line_->setText(qt(page().command_line()));
    command_line_->setCursorPosition(0);
    commands_.follow_page();
}

void MainWindow::follow_study() {
    setWindowTitle(qt(bench_.document.name()) + " — Isoscope");
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!files_in(*event->mimeData()).empty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    commands_.open(files_in(*event->mimeData()));
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    bench_.sweep.cancel();
    QSettings settings;
    settings.setValue("layout/window", saveGeometry());
    for (const QSplitter* each : findChildren<QSplitter*>())
        settings.setValue("layout/" + each->objectName(), each->saveState());
}

}  // namespace isoscope
