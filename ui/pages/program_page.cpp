#include "ui/pages/program_page.hpp"

#include <fmt/format.h>

#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QGridLayout>
#include <QMouseEvent>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTextBlock>

#include "core/base/error.hpp"
#include "core/base/typeset.hpp"
#include "core/device/program/command_words.hpp"
#include "core/device/program/time_pattern.hpp"
#include "ui/symbols.hpp"
#include "ui/widgets/choices.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/program_form.hpp"

namespace isoscope {
namespace {

QPlainTextEdit* read_only_text(const char* name) {
    auto* text = new QPlainTextEdit;
    text->setObjectName(name);
    text->setReadOnly(true);
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    return text;
}

/// All that decides what is run.
std::string all_that_runs(const Program& program) {
    std::string text;
    for (const auto& [heading, words] : {std::pair{"Command", join_words(program.words)},
                                         {"Prepared by", program.prepare},
                                         {"Before each run", program.before},
                                         {"Standard input", program.input},
                                         {"Variables", join_words(program.environment)},
                                         {"In the folder", program.folder}}) {
        if (!words.empty()) text += fmt::format("{}:\n  {}\n", heading, without_controls(words));
    }
    return text;
}

}  // namespace

ProgramPage::ProgramPage(Workbench& bench)
    : Page(bench),
      form_(new ProgramForm),
      stored_(new QComboBox),
      trial_(new QPushButton("Trial run")),
      start_(new QPushButton("Start")),
      cancel_(new QPushButton("Cancel")),
      doing_(plain_label()),
      finding_(answer_label()),
      failures_(read_only_text("failures")),
      output_(read_only_text("output")) {
    auto* scroller = new QScrollArea;
    scroller->setWidget(form_);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFixedWidth(380);
    auto* buttons = new QHBoxLayout;
    for (const auto& [button, name] : {std::pair{trial_, "trial"}, {start_, "start"}, {cancel_, "cancel"}}) {
        button->setObjectName(name);
        buttons->addWidget(button);
    }
    stored_->setObjectName("stored");
    stored_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    trial_->setToolTip("Runs the first point once, and stores nothing");
    output_->setFixedHeight(140);
    output_->viewport()->installEventFilter(this);
    output_->setPlaceholderText("A trial's output and time appear here, and so does a sweep's answer.");
    doing_->setWordWrap(false);
    doing_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(10, 8, 8, 0);
    layout->addWidget(stored_, 0, 0);
    layout->addWidget(scroller, 1, 0, 2, 1);
    layout->addLayout(buttons, 3, 0);
    for (const int column : {1, 2}) {
        layout->addWidget(add_figure_view({}), 0, column, 2, 1);
        layout->setColumnStretch(column, 1);
    }
    layout->setRowStretch(1, 1);
    auto* results = new QVBoxLayout;
    results->addWidget(finding_);
    results->addWidget(failures_);
    results->addWidget(output_);
    failures_->setFixedHeight(76);
    failures_->hide();
    finding_->setFont(product_font());
    finding_->hide();
    layout->addLayout(results, 2, 1, 1, 2);
    layout->addWidget(doing_, 3, 1, 1, 2);

    connect(trial_, &QPushButton::clicked, this, [this] { start(true); });
    connect(start_, &QPushButton::clicked, this, [this] { start(false); });
    connect(cancel_, &QPushButton::clicked, &bench.sweep, &SweepControl::cancel);
    connect(form_, &ProgramForm::changed, this, &Page::changed);
    connect(stored_, &QComboBox::activated, this, [this](int index) {
        if (index == 0) return;
        const std::string name = stored_->currentData().toString().toStdString();
        form_->show_program(name, bench_.document.catalogue()->snapshot().programs.at(name));
        is_from_study_ = true;
    });
    connect(&bench.sweep, &SweepControl::state_changed, this, &ProgramPage::follow_state);
    connect(&bench.sweep, &SweepControl::measured, this, [this](const Point& point) {
        if (point.usable()) newest_id_ = point.id;
        if (point.reason.empty() || !point.setup.device.empty()) return;
        failures_->appendPlainText(qt(fmt::format("{} {}: {}", describe(point.problem, point.setup),
                                                  to_string(point.status), ProgramForm::with_fields(point.reason))));
        failures_->show();
    });
    connect(&bench.sweep, &SweepControl::held_up, this,
            [this](const QString& why) { doing_->setText("Held up: " + why); });
    connect(&bench.sweep, &SweepControl::progressed, this, [this](const QString& point, int done, int total, double) {
        doing_->setText(qt(fmt::format("Visit {} of {}. Timing ", done + 1, total)) + point);
    });
    connect(&bench.document, &Document::changed, this, &ProgramPage::follow_study);
    connect(&bench.document, &Document::replaced, this, &ProgramPage::clear_results);
    connect(&bench, &Workbench::view_changed, this, [this] {
        if (order()) return;
        for (FigureView* view : figure_views())
            view->set_figure({.why_empty = "Your program's points appear here as they arrive."});
    });
    follow_state();
    follow_study();
}

std::string ProgramPage::command_line() const try {
    RunQuery query = form_->query();
    query.study = bench_.document.path().empty() ? "my.isoscope" : bench_.document.path().string();
    return query.command_line();
} catch (const InputError&) {
    return {};
}

std::vector<Section> ProgramPage::tables() const {
    return answer_.rows.empty() ? Page::tables() : std::vector<Section>{{.heading = "answer", .table = answer_}};
}

std::optional<Order> ProgramPage::order() const {
    const Subject& subject = bench_.subject();
    if (subject.is_analytic() ||
        !bench_.document.catalogue()->snapshot().programs.contains(subject.series->problem.workload))
        return std::nullopt;
    return subject.has_curves ? Order{{"strong-scaling", "required-size"}}
                              : Order{{"what-if", "predicted-against-actual"}};
}

void ProgramPage::follow_state() {
    const bool is_idle = bench_.sweep.state() == SweepControl::State::idle;
    trial_->setEnabled(is_idle);
    start_->setEnabled(is_idle);
    cancel_->setEnabled(!is_idle);
    if (is_idle) doing_->clear();
}

void ProgramPage::follow_study() {
    const Catalogue& catalogue = *bench_.document.catalogue();
    Choices choices{{"Programs stored in this study", ""}};
    for (const auto& entry : catalogue.snapshot().programs) choices.emplace_back(entry.first, entry.first);
    offer(*stored_, choices, "");
    stored_->setVisible(choices.size() > 1);
    if (newest_id_ == 0 || !isVisible()) return;
    for (const Subject& subject : catalogue.subjects()) {
        if (subject.is_analytic() || std::ranges::count(subject.series->points, newest_id_, &Point::id) == 0) continue;
        newest_id_ = 0;
        return bench_.choose_subject(subject.id);
    }
}

void ProgramPage::start(bool is_trial) {
    RunQuery query;
    if (!bench_.messages.attempt([&] { query = form_->query(); })) return;
    query.is_trial = is_trial;
    if (!is_from_study_) bench_.document.leave_example();
    if (query.program.folder.empty()) query.program.folder = std::filesystem::current_path();
    if (!is_from_study_ || std::ranges::count(trusted_, query.program) > 0) return run(query);

    auto* dialog = new QDialog(this);
    dialog->setWindowTitle("Run this command?");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(620, 320);
    QPlainTextEdit* shown = read_only_text("asked");
    shown->setPlainText(qt(all_that_runs(query.program)));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("Run it", QDialogButtonBox::AcceptRole)->setObjectName("run it");
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(
        plain_label("This command came with the study, and was not typed here. It can do anything that you can."));
    layout->addWidget(shown);
    layout->addWidget(buttons);
    buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, query] { run(query); });
    dialog->open();
}

void ProgramPage::clear_results() {
    answer_ = {};
    trial_lines_ = 0;
    output_->clear();
    failures_->clear();
    failures_->hide();
    finding_->hide();
}

bool ProgramPage::eventFilter(QObject* /*output*/, QEvent* event) {
    if (event->type() != QEvent::MouseButtonRelease || output_->textCursor().hasSelection()) return false;
    const QTextCursor cursor = output_->cursorForPosition(static_cast<QMouseEvent*>(event)->pos());
    const QString line = cursor.block().text();
    const std::string pattern =
        pattern_for_number(line.toStdString(), line.left(cursor.positionInBlock()).toUtf8().size());
    if (cursor.blockNumber() >= trial_lines_ || pattern.empty()) return false;
    form_->set_pattern(pattern);
    doing_->setText("The pattern is filled in. Another trial shows the time that it finds.");
    return false;
}

void ProgramPage::run(const RunQuery& query) {
    is_from_study_ = false;
    trusted_.push_back(query.program);
    clear_results();
    emit bench_.messages.mended();
    if (const auto target = to_number(trim(query.efficiency)))
        bench_.edit_view([&](View& view) {
            view.set(option::efficiency,
                     std::clamp(*target, option::efficiency.limits.low, option::efficiency.limits.high));
        });
    // Tables need their columns, and messages must be read whole.
    output_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    bench_.sweep.run_program(query, ProgramForm::with_fields, [this, is_trial = query.is_trial](const Answer& answer) {
        show_answer(answer, is_trial);
    });
}

void ProgramPage::show_answer(const Answer& answer, bool is_trial) {
    Table table = answer.brief.empty() ? answer.table : select_columns(answer.table, answer.brief);
    if (is_trial) {
        output_->appendPlainText(qt(exact_text(std::exchange(table.summary, {}).front().second) + "\n"));
        trial_lines_ = output_->blockCount();
        Cell& reason = table.rows.front().back();
        reason = text_cell(ProgramForm::with_fields(exact_text(reason)));
        finding_->setText("If the program prints its own time, click that number below.");
        finding_->show();
    }
    answer_ = answer.table;
    if (const auto found = std::ranges::find(table.summary, "finding", &std::pair<std::string, Cell>::first);
        found != table.summary.end()) {
        finding_->setText(to_rich_text(typeset(display(found->second))));
        finding_->show();
        table.summary.erase(found);
    }
    output_->setLineWrapMode(QPlainTextEdit::NoWrap);
    output_->appendPlainText(qt(to_text(table)));
    output_->moveCursor(QTextCursor::StartOfLine);
}

}  // namespace isoscope
