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
#include <QSplitter>
#include <QStackedWidget>
#include <QSvgRenderer>
#include <QTableView>
#include <QToolButton>
#include <QVBoxLayout>

#include "core/analysis/scaling/timed_series.hpp"
#include "core/query/first_views.hpp"
#include "ui/pages/causes_page.hpp"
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
#include "ui/pages/side_by_side_page.hpp"
#include "ui/pages/start_page.hpp"
#include "ui/text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/control_panel.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/navigation.hpp"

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
      navigation_(new Navigation(bench_)),
      pages_(new QStackedWidget),
      controls_(new ControlPanel(bench_)),
      command_line_(new QLineEdit),
      import_(new QToolButton) {
    commands_.add_menus(*navigation_);
    add_pages();
    fill_navigation();
    auto* splitter = new QSplitter;
    splitter->setObjectName("controls");
    splitter->addWidget(controls_);
    splitter->addWidget(pages_);
    splitter->setStretchFactor(1, 1);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({292, 1000});

    auto* banner = new Banner(bench_.messages);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(navigation_);
    layout->addWidget(banner);
    layout->addWidget(splitter, 1);
    layout->addWidget(command_strip());
    setAcceptDrops(true);

    connect(&bench_.sweep, &SweepControl::state_changed, this, [this] {
        if (bench_.sweep.state() == SweepControl::State::running && navigation_->current() == Tab::start)
            show_tab(Tab::measure);
    });
    connect(&bench_.sweep, &SweepControl::quick_study_finished, this, [this](const std::string& system) {
        if (navigation_->current() == Tab::measure)
            present(quick_view(*bench_.document.catalogue(), system), Tab::explore);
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

void MainWindow::fill_navigation() {
    QLabel* status = hint_label();
    status->setWordWrap(false);
    status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(&bench_.messages, &Messages::status, status, &QLabel::setText);
    connect(&bench_.sweep, &SweepControl::progressed, status, [status](const QString&, int done, int total) {
        status->setText(QString("Measuring %1 of %2").arg(done + 1).arg(total));
    });
    connect(&bench_.sweep, &SweepControl::state_changed, status,
            [this, status] { status->setText(bench_.sweep.state() == SweepControl::State::paused ? "Paused" : ""); });
    auto* help = new QToolButton;
    help->setDefaultAction(commands_.find("help"));
    import_->setDefaultAction(commands_.find("import"));
    navigation_->upper_row().addWidget(status, 1);
    navigation_->upper_row().addWidget(help);
    navigation_->lower_row().addWidget(import_);
    navigation_->lower_row().addStretch(1);
    navigation_->lower_row().addWidget(controls_->subject_chooser(), 100);
    connect(navigation_, &Navigation::moved, this, [this] {
        pages_->setCurrentIndex(static_cast<int>(navigation_->current()));
        follow_page();
    });
}

QList<QAction*> MainWindow::commands(std::initializer_list<const char*> names) const {
    QList<QAction*> actions;
    for (const char* name : names) actions << commands_.find(name);
    return actions;
}

Page* MainWindow::make_start_page() {
    auto* start = new StartPage(bench_);
    connect(start, &StartPage::open_wanted, this, [this](const QString& path) { commands_.open({to_path(path)}); });
    connect(start, &StartPage::browse_wanted, commands_.find("open"), &QAction::trigger);
    connect(start, &StartPage::program_wanted, &bench_.document, &Document::leave_example);
    connect(start, &StartPage::import_wanted, commands_.find("import"), &QAction::trigger);
    connect(start, &StartPage::program_wanted, this, [this] { show_tab(Tab::program); });
    connect(start, &StartPage::profile_wanted, this, [this] { show_tab(Tab::devices); });
    connect(start, &StartPage::paper_wanted, this,
            [this] { commands_.open({example_path("h100")}, [this] { present(paper_view(), Tab::side_by_side); }); });
    connect(start, &StartPage::model_wanted, this, [this] {
        bench_.choose_subject(
            std::ranges::find(bench_.document.catalogue()->subjects(), MppKind::cube, &Subject::built_in)->id);
        show_tab(Tab::explore);
    });
    return start;
}

Page* MainWindow::make_page(Tab tab) {
    switch (tab) {
        case Tab::start:
            return make_start_page();
        case Tab::measure:
            return new MeasurePage(bench_);
        case Tab::program:
            return new ProgramPage(bench_);
        case Tab::points:
            return new PointsPage(bench_, commands({"undo", "csv", "latex"}));
        case Tab::explore:
            return new ExplorePage(bench_);
        case Tab::causes:
            return new CausesPage(bench_);
        case Tab::hybrid:
            return new HybridPage(bench_);
        case Tab::ranks:
            return new RanksPage(bench_);
        case Tab::model:
            return new ModelPage(bench_, commands({"csv", "latex", "report"}));
        case Tab::fit:
            return new FitPage(bench_);
        case Tab::side_by_side:
            return new SideBySidePage(bench_);
        case Tab::compare:
            return new ComparePage(bench_);
        case Tab::design:
            return new DesignPage(bench_);
        case Tab::devices:
            return new DevicesPage(bench_);
        case Tab::gather:
            return new GatherPage(bench_);
        case Tab::figures:
            break;
    }
    return new FiguresPage(bench_, commands({"reset", "copy", "export", "export all", "report"}));
}

void MainWindow::add_pages() {
    for (const TabEntry& entry : tab_entries()) {
        Page* added = make_page(entry.tab);
        pages_->addWidget(added);
        connect(added, &Page::changed, this, &MainWindow::follow_page);
        for (QTableView* table : added->findChildren<QTableView*>()) {
            if (entry.tab == Tab::gather) continue;
            table->setContextMenuPolicy(Qt::ActionsContextMenu);
            table->addActions(commands({"csv", "latex"}));
        }
        if (!added->has_controls()) continue;
        for (FigureView* view : added->findChildren<FigureView*>()) {
            if (view->contextMenuPolicy() == Qt::NoContextMenu) continue;
            view->setContextMenuPolicy(Qt::ActionsContextMenu);
            view->addActions(commands({"reset", "copy", "latex", "export"}));
        }
    }
}

void MainWindow::present(const View& view, Tab tab) {
    bench_.edit_view([&](View& current) {
        const Names overlays = current[option::overlay];
        current = view;
        current.set_list(option::overlay, overlays);
    });
    show_tab(tab);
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
    if (navigation_->current() != Tab::start) return;
    const Snapshot& snapshot = bench_.document.catalogue()->snapshot();
    const auto is_parallel = [](const Point& point) {
        return point.setup.device.is_hybrid() || point.setup.ranks() > 0;
    };
    if (!snapshot.peaks.empty() && std::ranges::none_of(snapshot.points, is_parallel)) return show_tab(Tab::devices);
    const Subject& subject = bench_.subject();
    const bool has_one_p = subject.is_only_points() && scalable_devices(*subject.series).empty();
    show_tab(!subject.has_curves || has_one_p ? Tab::fit : Tab::explore);
}

void MainWindow::show_tab(Tab tab) {
    navigation_->go_to(tab);
}

Page& MainWindow::page() const {
    return *static_cast<Page*>(pages_->currentWidget());
}

void MainWindow::follow_page() {
    controls_->show_instead(page().own_controls());
    controls_->set_needs_constants(page().needs_constants());
    controls_->setVisible(page().has_controls());
    controls_->subject_chooser()->setVisible(page().has_controls());
    import_->setVisible(entry_of(navigation_->current()).place == Place::data);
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
