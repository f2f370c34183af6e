#include "ui/widgets/program_form.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>

#include "core/base/error.hpp"
#include "core/base/value_list.hpp"
#include "core/device/program/command_words.hpp"
#include "ui/text.hpp"
#include "ui/widgets/fold.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {

namespace {

/// Its name is the command line's flag.
struct Field {
    const char* name;
    const char* label;
    const char* example;
    const char* help;
    Names choices = {};
};

const std::vector<Field>& program_fields() {
    static const std::vector<Field> fields{
        {"folder", "Folder", "the current one", "The folder in which the command runs"},
        {"time-from", "Pattern of the time", "the wall clock",
         "Click the time in a trial's output, or type a regular expression with one group. Empty means the wall "
         "clock."},
        {"n", "Sizes n", "e.g. 256:4096:x2", "A list of sizes"},
        {"threads", "Threads", "e.g. 1:16:x2", "The program gets that many cores, and OMP_NUM_THREADS is set"},
        {"ranks", "MPI ranks", "none", "The program is started on that many ranks, through the launcher"},
        {"efficiency", "Target efficiency", "e.g. 0.7", "The sweep ends with the size that holds this efficiency"},
        {"p", "Processors p", "those that are timed", "The counts of processors to answer for"},
        {"name", "Name", "the program's", "The workload's name in the study"},
        {"env", "Environment", "e.g. SIZE={n} MODE=fast",
         "NAME=VALUE, or a NAME to pass on and not store, with spaces between them"},
        {"prepare", "Prepare with", "e.g. make N={n}", "A command that runs once for each size, untimed"},
        {"before", "Before each run", "e.g. rm -f result.dat", "A command that runs before every run, untimed"},
        {"stdin", "Standard input", "empty", "A file that the program reads as its standard input"},
        {"sizes", "Sizes that it takes", "any, or such as 8*k",
         "A formula in a whole number k. Every size that Isoscope chooses is one of them"},
        {"work", "Weak scaling", "off, or the work, such as n^3",
         "The sizes grow with p, so that each processor's work stays the same"},
        {"param", "Parameters", "e.g. solver=cg,gmres tile=8:64:x2", "NAME=LIST, with spaces between them"},
        {"launcher", "Launcher", "mpirun, or srun in an allocation", "Another launcher, such as srun --ntasks={ranks}"},
        {"time-file", "File with the time", "the program's output", "A file that the program writes its time to"},
        {"time-unit",
         "Unit of the time",
         "as printed, or s",
         "For a time that is printed with no unit",
         {"s", "ms", "us", "ns", "min", "h"}},
        {"match", "If several match, use", "only one may match", "Which time counts, if the program prints several",
         match_choices},
        {"phase", "Phases", "e.g. 'solve=solve: (\\S+)'", "NAME=PATTERN, with spaces between them"},
        {"expect", "Expected output", "anything", "A regular expression that the output of a good run matches"},
        {"accept", "Good exit statuses", "0", "A run with any other status fails"},
        {"run-limit", "Time limit per run (s)", "300", "A run that takes longer fails"},
        {"total-budget", "Total time limit (s)", "none", "Within this time, the most informative points run first"},
        {"visits",
         "Visits to each point",
         "5 to 15",
         "How often each point is timed, in passes through the sweep",
         {"1", "3", "5", "10", "20"}},
        {"busy-limit",
         "Busy limit",
         "the usual",
         "The most of the cores' time that other programs may take, from 0 to 1",
         {"0.05", "0.25", "0.5", "1"}}};
    return fields;
}

}  // namespace

ProgramForm::ProgramForm()
    : command_(new QPlainTextEdit),
      verify_(new QCheckBox("Verify the answer by running that size")),
      explain_(new QCheckBox("Explain why and where time is lost")),
      folds_(new QCheckBox("Count messages on more ranks than cores")),
      fold_(new Fold("More about the program")) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 8, 0);
    form->setVerticalSpacing(4);
    add_command(*form);
    add_fields(*form, {"folder", "time-from"});
    form->addRow(heading_label("Points to time"));
    add_fields(*form, {"n", "threads", "ranks", "visits", "busy-limit"});
    form->addRow(heading_label("Question"));
    add_fields(*form, {"efficiency", "p"});
    for (const auto& [box, name] : {std::pair{verify_, "verify"}, {explain_, "explain"}, {folds_, "fold"}}) {
        box->setObjectName(name);
        form->addRow(box);
        connect(box, &QCheckBox::toggled, this, &ProgramForm::changed);
    }
    folds_->setEnabled(false);
    connect(explain_, &QCheckBox::toggled, folds_, &QWidget::setEnabled);
    form->addRow(fold_);
    add_fields(fold_->form(),
               {"name", "env", "prepare", "before", "stdin", "sizes", "param", "work", "launcher", "time-file",
                "time-unit", "match", "phase", "expect", "accept", "run-limit", "total-budget"});
}

void ProgramForm::add_command(QFormLayout& form) {
    auto* browse = new QPushButton("Browse…");
    browse->setObjectName("browse");
    auto* row = new QHBoxLayout;
    row->addWidget(heading_label("Command"), 1);
    row->addWidget(browse);
    form.addRow(row);
    command_->setObjectName("command");
    command_->setPlaceholderText("e.g. ./bodies {n}");
    command_->setToolTip(
        "The command runs without a shell. {n}, {threads}, {ranks}, {p} and your parameters are filled in.");
    command_->setTabChangesFocus(true);
    command_->setFixedHeight(4 * command_->fontMetrics().lineSpacing());
    form.addRow(command_);
    connect(command_, &QPlainTextEdit::textChanged, this, &ProgramForm::changed);
    connect(browse, &QPushButton::clicked, this, [this] {
        const QFileInfo file(QFileDialog::getOpenFileName(this, "The program to time", entries_.at("folder")->text()));
        if (!file.isFile()) return;
        const QString arguments = command_->toPlainText().section(' ', 1, -1, QString::SectionSkipEmpty);
        command_->setPlainText(qt(join_words({"./" + file.fileName().toStdString()})) + " " +
                               (arguments.isEmpty() ? "{n}" : arguments));
        entries_.at("folder")->setText(file.absolutePath());
    });
}

void ProgramForm::add_fields(QFormLayout& form, std::initializer_list<const char*> names) {
    for (const std::string_view name : names) {
        const Field& field = *std::ranges::find(program_fields(), name, &Field::name);
        QWidget* widget = nullptr;
        if (field.choices.empty()) {
            auto* entry = entries_[field.name] = new QLineEdit;
            entry->setPlaceholderText(field.example);
            connect(entry, &QLineEdit::textChanged, this, &ProgramForm::changed);
            widget = entry;
        } else {
            auto* box = choices_[field.name] = new QComboBox;
            box->addItem(field.example, "");
            for (const std::string& choice : field.choices) box->addItem(qt(choice), qt(choice));
            connect(box, &QComboBox::currentIndexChanged, this, &ProgramForm::changed);
            widget = box;
        }
        widget->setObjectName(field.name);
        widget->setToolTip(field.help);
        form.addRow(field.label, widget);
    }
}

std::string ProgramForm::text(const char* name) const {
    if (name == std::string_view("command")) return command_->toPlainText().replace('\n', ' ').toStdString();
    return (choices_.contains(name) ? choices_.at(name)->currentData().toString() : entries_.at(name)->text())
        .toStdString();
}

void ProgramForm::set_pattern(const std::string& pattern) {
    entries_.at("time-from")->setText(qt(pattern));
}

std::string ProgramForm::with_fields(const std::string& message) {
    QString words = qt(message).replace(
        "give the program after --, or --stored to run the command that the study keeps", "fill in Command");
    const auto replace = [&](const QString& flag, const QString& label) {
        words.replace(QRegularExpression("(?<![\\w-])--" + flag + "(?![\\w-])"), "“" + label + "”");
    };
    for (const Field& field : program_fields()) replace(field.name, field.label);
    for (const auto& [flag, label] : {std::pair{"verify", "Verify"},
                                      {"explain", "Explain"},
                                      {"fold", "Count messages"},
                                      {"weak", "Weak scaling"},
                                      {"again", "Measure again"}})
        replace(flag, label);
    return words.toStdString();
}

RunQuery ProgramForm::query() const {
    const auto text_or = [this](const char* name, const char* usual) {
        return text(name).empty() ? usual : text(name);
    };
    if (text("n").empty() && text("command").find("{n}") != std::string::npos)
        throw InputError("the command has {n}, so fill in Sizes n");
    if (text("efficiency").empty() && (verify_->isChecked() || !text("p").empty()))
        throw InputError("there is no question to answer yet: fill in Target efficiency");
    RunQuery query{.name = text("name"),
                   .program = {split_words(text("command")), split_words(text("env")), text("prepare"),
                               text("time-file"), text("time-from"), text("time-unit"), text("match"),
                               split_words(text("phase")), text("expect"), text_or("accept", "0"), text("folder")},
                   .grid = {text("n"), text("threads"), text("ranks"), split_words(text("param")),
                            !text("work").empty(), text_or("work", "n")},
                   .efficiency = text("efficiency"),
                   .p = text("p"),
                   .verifies = verify_->isChecked(),
                   .total_budget_seconds = parse_real(text_or("total-budget", "0"), "“Total time limit”")};
    query.explains = explain_->isChecked();
    query.folds = query.explains && folds_->isChecked();
    query.program.before = text("before");
    query.program.input = text("stdin");
    query.program.sizes = text("sizes");
    if (const auto visits = to_number(text("visits"))) query.sweep.visits = static_cast<int>(*visits);
    if (const auto limit = to_number(text("busy-limit"))) query.sweep.measure.sampling.busy_limit = *limit;
    query.sweep.measure.launch.launcher = text("launcher");
    query.sweep.measure.run_limit_seconds = parse_real(text_or("run-limit", "300"), "“Time limit per run”");
    return query;
}

void ProgramForm::show_program(const std::string& name, const Program& program) {
    fold_->open();
    command_->setPlainText(qt(join_words(program.words)));
    for (const auto& [field, value] : {std::pair{"name", name},

                                       {"folder", program.folder},
                                       {"env", join_words(program.environment)},
                                       {"prepare", program.prepare},
                                       {"before", program.before},
                                       {"stdin", program.input},
                                       {"sizes", program.sizes},
                                       {"time-from", program.time_from},
                                       {"time-file", program.time_file},
                                       {"time-unit", program.time_unit},
                                       {"match", program.match},
                                       {"phase", join_words(program.phases)},
                                       {"expect", program.expect},
                                       {"accept", program.accept}}) {
        if (const auto box = choices_.find(field); box != choices_.end()) {
            box->second->setCurrentIndex(std::max(box->second->findData(qt(value).toLower()), 0));
            continue;
        }
        entries_.at(field)->setText(qt(value));
        entries_.at(field)->setCursorPosition(0);
    }
}

}  // namespace isoscope
