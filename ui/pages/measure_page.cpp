#include "ui/pages/measure_page.hpp"

#include <fmt/format.h>

#include <QGridLayout>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

#include "core/base/text.hpp"
#include "core/device/topology.hpp"
#include "core/study/point_table.hpp"
#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/sweep_editor.hpp"

namespace isoscope {

using State = SweepControl::State;

MeasurePage::MeasurePage(Workbench& bench)
    : Page(bench),
      editor_(new SweepEditor(bench)),
      job_(plain_label()),
      start_(new QPushButton("Start")),
      pause_(new QPushButton),
      cancel_(new QPushButton("Cancel")),
      progress_(new QProgressBar),
      doing_(plain_label()),
      log_(new QPlainTextEdit) {
    auto* scroller = new QScrollArea;
    scroller->setWidget(new QWidget);
    auto* forms = new QVBoxLayout(scroller->widget());
    forms->setContentsMargins({});
    forms->addWidget(editor_);
    forms->addWidget(job_);
    forms->addStretch();
    job_->setObjectName("job");
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFixedWidth(340);
    auto* buttons = new QHBoxLayout;
    for (const auto& [button, name] : {std::pair{start_, "start"}, {pause_, "pause"}, {cancel_, "cancel"}}) {
        button->setObjectName(name);
        buttons->addWidget(button);
    }
    start_->setShortcut(Qt::CTRL | Qt::Key_R);
    start_->setToolTip("Measures the points that the study lacks (Ctrl+R)");
    cancel_->setToolTip("Every finished visit is kept");
    log_->setReadOnly(true);
    log_->setMaximumBlockCount(500);
    log_->setFixedHeight(130);
    log_->setPlaceholderText("Each visit to a point is listed here as it is stored.");
    progress_->setFixedWidth(220);
    progress_->setFormat("%v of %m visits");
    doing_->setObjectName("doing");
    doing_->setWordWrap(false);
    doing_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* status = new QHBoxLayout;
    status->addWidget(progress_);
    status->addWidget(doing_, 1);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(10, 8, 8, 0);
    layout->addWidget(scroller, 0, 0, 2, 1);
    layout->addLayout(buttons, 2, 0);
    for (const int column : {1, 2}) {
        layout->addWidget(add_figure_view({}), 0, column);
        layout->setColumnStretch(column, 1);
    }
    layout->addWidget(log_, 1, 1, 1, 2);
    layout->addLayout(status, 2, 1, 1, 2);

    SweepControl& sweep = bench.sweep;
    connect(start_, &QPushButton::clicked, this, [this] {
        const MeasureQuery query = editor_->query();
        runs_own_form_ = true;
        bench_.sweep.start([this, query] { return query.tasks(bench_.sweep.host()); }, query.sweep);
    });
    connect(pause_, &QPushButton::clicked, this,
            [&sweep] { sweep.state() == State::running ? sweep.set_paused(true) : sweep.resume(); });
    connect(cancel_, &QPushButton::clicked, &sweep, &SweepControl::cancel);
    connect(&sweep, &SweepControl::state_changed, this, [this] {
        runs_own_form_ &= bench_.sweep.state() != State::idle;
        follow_state();
    });
    connect(&sweep, &SweepControl::planned, this, [this](const QString& summary) {
        if (runs_own_form_) return;
        job_->setText((bench_.sweep.is_quick_study() ? "The quick study is running.\n\n" : "This job is running.\n\n") +
                      summary);
        follow_state();
    });
    connect(&sweep, &SweepControl::measured, this, &MeasurePage::log);
    connect(&sweep, &SweepControl::held_up, this, [this](const QString& why) {
        doing_->setText("Held up: " + why);
        log_->appendPlainText(doing_->text());
    });
    connect(&sweep, &SweepControl::progressed, this,
            [this](const QString& point, int done, int total, double seconds_left) {
                progress_->setRange(0, total);
                progress_->setValue(done);
                doing_->setText(qt(fmt::format("About {} left. Timing ", format_duration(seconds_left))) + point);
            });
    connect(editor_, &SweepEditor::changed, this, &MeasurePage::follow_state);
    connect(editor_, &SweepEditor::changed, this, &Page::changed);
    connect(&bench.document, &Document::changed, this, &MeasurePage::follow_study);
    connect(&bench, &Workbench::view_changed, this, [this] {
        if (order()) return;
        for (FigureView* view : figure_views())
            view->set_figure(
                {.why_empty =
                     "Measured points appear here as they arrive. Choose a sweep on the left, and press Start."});
    });
    follow_state();
}

std::string MeasurePage::command_line() const {
    if (job_->text().isEmpty()) return editor_->query().command_line();
    return bench_.sweep.is_quick_study()
               ? "isoscope-cli measure --quick --study " + shell_quote(bench_.document.path().string())
               : "";
}

std::optional<Order> MeasurePage::order() const {
    if (bench_.subject().is_analytic()) return std::nullopt;
    if (!bench_.subject().has_curves) return Order{{"what-if", "predicted-against-actual"}};
    return Order{{"time", "efficiency-surface"}};
}

void MeasurePage::follow_state() {
    const State state = bench_.sweep.state();
    const bool is_idle = state == State::idle;
    if (is_idle) job_->clear();
    if (const bool shows_job = !job_->text().isEmpty(); job_->isHidden() == shows_job) {
        job_->setVisible(shows_job);
        editor_->setVisible(!shows_job);
        emit changed();
    }
    start_->setEnabled(is_idle && editor_->is_valid());
    pause_->setText(state == State::running || (is_idle && !bench_.sweep.can_resume()) ? "Pause" : "Resume");
    pause_->setEnabled(is_idle ? bench_.sweep.can_resume() : state != State::cancelling);
    cancel_->setEnabled(!is_idle && state != State::cancelling);
    progress_->setVisible(!is_idle);
    if (is_idle) progress_->reset();
    if (state == State::running) return;
    doing_->setText(state == State::pausing  ? "Pausing when this visit is finished…"
                    : state == State::paused ? "Paused."
                    : is_idle                ? ""
                                             : "Cancelling…");
}

void MeasurePage::log(const Point& point) {
    const bool ran = point.status == Status::ok;
    log_->appendPlainText(qt(fmt::format(
        "{}: {}", describe(point.problem, point.setup),
        ran ? fmt::format("{} after visit {}, {} samples{}", format_seconds(point.time.median), point.time.visits,
                          point.time.count, point.reason.empty() ? "" : "; " + point.reason)
            : to_string(point.status) + ", " + point.reason)));
    if (ran) newest_id_ = point.id;
}

void MeasurePage::follow_study() {
    if (newest_id_ == 0 || !isVisible()) return;
    const Catalogue& catalogue = *bench_.document.catalogue();
    for (const Subject& subject : catalogue.subjects()) {
        if (subject.is_only_points() || subject.is_analytic() ||
            std::ranges::count(subject.series->points, newest_id_, &Point::id) == 0)
            continue;
        newest_id_ = 0;
        return bench_.choose_subject(subject.id);
    }
}

}  // namespace isoscope
