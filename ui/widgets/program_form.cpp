#include "ui/widgets/program_form.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>

#include "core/base/error.hpp"
#include "core/base/value_list.hpp"
#include "core/device/program/command_words.hpp"
#include "ui/text.hpp"
#include "ui/widgets/fold.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {

ProgramForm::ProgramForm()
    : verify_(new QCheckBox("Verify the answer by running that size")),
      explain_(new QCheckBox("Explain why and where time is lost")),
      folds_(new QCheckBox("Count messages on more ranks than cores")),
      fold_(new Fold("More about the program")) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 8, 0);
    form->setVerticalSpacing(4);
    form->addRow(heading_label("Program"));
    add_entry(*form, "command", "Command", "e.g. ./bodies {n}",
              "The command runs without a shell. {n}, {threads}, {ranks}, {p} and your parameters are filled in.");
    add_entry(*form, "folder", "Folder", "the current one", "The folder in which the command runs");
    add_entry(*form, "time-from", "Pattern of the time", "e.g. took (\\S+) s",
              "A regular expression whose one group is the time that the program prints. Empty means the wall clock.");
    form->addRow(heading_label("Points to time"));
    add_entry(*form, "n", "Sizes n", "e.g. 256:4096:x2", "A list of sizes");
    add_entry(*form, "threads", "Threads", "e.g. 1:16:x2",
              "The program gets that many cores, and OMP_NUM_THREADS is set");
    add_entry(*form, "ranks", "MPI ranks", "none", "The program is started on that many ranks, through the launcher");
    form->addRow(heading_label("Question"));
    add_entry(*form, "efficiency", "Target efficiency", "e.g. 0.7",
              "The sweep ends with the size that holds this efficiency");
    add_entry(*form, "p", "Processors p", "those that are timed", "The counts of processors to answer for");
    for (const auto& [box, name] : {std::pair{verify_, "verify"}, {explain_, "explain"}, {folds_, "fold"}}) {
        box->setObjectName(name);
        form->addRow(box);
        connect(box, &QCheckBox::toggled, this, &ProgramForm::changed);
    }
    folds_->setEnabled(false);
    connect(explain_, &QCheckBox::toggled, folds_, &QWidget::setEnabled);
    form->addRow(fold_);
    add_rare_entries(fold_->form());
}

void ProgramForm::add_rare_entries(QFormLayout& form) {
    add_entry(form, "name", "Name", "the program's", "The workload's name in the study");
    add_entry(form, "env", "Environment", "e.g. SIZE={n} MODE=fast",
              "NAME=VALUE, or a NAME to pass on and not store, with spaces between them");
    add_entry(form, "prepare", "Prepare with", "e.g. make N={n}", "A command that runs once for each size, untimed");
    add_entry(form, "before", "Before each run", "e.g. rm -f result.dat",
              "A command that runs before every run, untimed");
    add_entry(form, "stdin", "Standard input", "empty", "A file that the program reads as its standard input");
    add_entry(form, "sizes", "Sizes that it takes", "any; or such as 8*k",
              "A formula in a whole number k. Every size that Isoscope chooses is one of them");
    add_entry(form, "param", "Parameters", "e.g. solver=cg,gmres tile=8:64:x2", "NAME=LIST, with spaces between them");
    add_entry(form, "work", "Weak scaling", "off; or the work, such as n^3",
              "The sizes grow with p, so that each processor's work stays the same");
    add_entry(form, "launcher", "Launcher", "mpirun, or srun in an allocation",
              "Another launcher, such as srun --ntasks={ranks}");
    add_entry(form, "time-file", "File with the time", "the program's output",
              "A file that the program writes its time to");
    add_entry(form, "time-unit", "Unit of the time", "as printed, or s", "s, ms, us, ns, min or h");
    add_entry(form, "match", "If several match, use", "first, last, min, max or sum",
              "Which time counts, if the program prints several");
    add_entry(form, "phase", "Phases", "e.g. 'solve=solve: (\\S+)'", "NAME=PATTERN, with spaces between them");
    add_entry(form, "expect", "Expected output", "anything",
              "A regular expression that the output of a good run matches");
    add_entry(form, "accept", "Good exit statuses", "0", "A run with any other status fails");
    add_entry(form, "run-limit", "Time limit per run (s)", "300", "A run that takes longer fails");
    add_entry(form, "total-budget", "Total time limit (s)", "none",
              "Within this time, the most informative points run first");
}

void ProgramForm::add_entry(QFormLayout& form, const char* name, const QString& label, const QString& example,
                            const QString& help) {
    auto* entry = entries_[name] = new QLineEdit;
    entry->setObjectName(name);
    entry->setPlaceholderText(example);
    entry->setToolTip(help);
    form.addRow(label, entry);
    connect(entry, &QLineEdit::textChanged, this, &ProgramForm::changed);
}

std::string ProgramForm::text(const char* name) const {
    return entries_.at(name)->text().toStdString();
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
                   .total_budget_seconds = parse_real(text_or("total-budget", "0"), "the total budget")};
    query.explains = explain_->isChecked();
    query.folds = query.explains && folds_->isChecked();
    query.program.before = text("before");
    query.program.input = text("stdin");
    query.program.sizes = text("sizes");
    query.sweep.measure.launch.launcher = text("launcher");
    query.sweep.measure.run_limit_seconds = parse_real(text_or("run-limit", "300"), "the run limit");
    return query;
}

void ProgramForm::show_program(const std::string& name, const Program& program) {
    fold_->open();
    for (const auto& [field, value] : {std::pair{"name", name},
                                       {"command", join_words(program.words)},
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
        entries_.at(field)->setText(qt(value));
        entries_.at(field)->setCursorPosition(0);
    }
}

}  // namespace isoscope
