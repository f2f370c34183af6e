#include "ui/widgets/program_form.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>

#include "core/base/value_list.hpp"
#include "core/device/program/command_words.hpp"
#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {

ProgramForm::ProgramForm() : verify_(new QCheckBox("Verify it by running those sizes")) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 8, 0);
    form->setVerticalSpacing(3);
    form->addRow(heading_label("Program"));
    add_entry(*form, "command", "Command", "./heat {n}",
              "No shell sees it. {n}, {threads}, {ranks}, {p} and your parameters are filled in");
    add_entry(*form, "folder", "Folder", "the current one", "Where it runs");
    add_entry(*form, "name", "Name", "the program's", "The workload's name in the study");
    add_entry(*form, "env", "Variables", "SIZE={n} MODE=fast", "NAME=VALUE, with spaces between them");
    add_entry(*form, "prepare", "Prepare", "make N={n}", "A command that runs once for each size, untimed");
    form->addRow(heading_label("Points"));
    add_entry(*form, "n", "Sizes n", "256:4096:x2", "A list of sizes");
    add_entry(*form, "threads", "Threads", "1:16:x2", "It gets that many cores, and OMP_NUM_THREADS");
    add_entry(*form, "ranks", "MPI ranks", "none", "It is started through the launcher");
    add_entry(*form, "param", "Parameters", "solver=cg,gmres tile=8:64:x2", "NAME=LIST, with spaces between them");
    add_entry(*form, "work", "Weak scaling", "off; or the work, such as n^3",
              "The sizes grow with p, so that each processor's work stays the same");
    add_entry(*form, "launcher", "Launcher", "mpirun, or srun in an allocation",
              "Another launcher, such as srun --ntasks={ranks}");
    form->addRow(heading_label("Time and checks"));
    add_entry(*form, "time-from", "Time from", "the clock; or took (\\S+) s",
              "A pattern whose one group is the time that it prints");
    add_entry(*form, "time-file", "In the file", "its output", "A file that it writes");
    add_entry(*form, "time-unit", "Unit", "s", "s, ms, us, ns, min or h");
    add_entry(*form, "match", "Of several", "first, last, min, max or sum", "Which match counts");
    add_entry(*form, "phase", "Phases", "'solve=solve: (\\S+)'", "NAME=PATTERN, with spaces between them");
    add_entry(*form, "expect", "Expect", "nothing", "A pattern that a good run prints");
    add_entry(*form, "accept", "Exit statuses", "0", "Those of a good run");
    add_entry(*form, "run-limit", "Run limit, s", "300", "A run that takes longer fails");
    form->addRow(heading_label("Answer"));
    add_entry(*form, "efficiency", "Efficiency", "0.7", "The sweep ends with the size that this needs");
    add_entry(*form, "p", "At p", "those of the sweep", "A list of counts of processors");
    add_entry(*form, "total-budget", "Total budget, s", "none", "The points that say most run first");
    verify_->setObjectName("verify");
    form->addRow(verify_);
    connect(verify_, &QCheckBox::toggled, this, &ProgramForm::changed);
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
    RunQuery query{.name = text("name"),
                   .program = {split_words(text("command")), split_words(text("env")), text("prepare"),
                               text("time-file"), text("time-from"), text_or("time-unit", "s"), text("match"),
                               split_words(text("phase")), text("expect"), text_or("accept", "0"), text("folder")},
                   .grid = {text("n"), text("threads"), text("ranks"), split_words(text("param")),
                            !text("work").empty(), text_or("work", "n")},
                   .efficiency = text("efficiency"),
                   .p = text("p"),
                   .verifies = verify_->isChecked(),
                   .total_budget_seconds = parse_real(text_or("total-budget", "0"), "the total budget")};
    query.sweep.measure.launch.launcher = text("launcher");
    query.sweep.measure.run_limit_seconds = parse_real(text_or("run-limit", "300"), "the run limit");
    return query;
}

void ProgramForm::show_program(const std::string& name, const Program& program) {
    for (const auto& [field, value] : {std::pair{"name", name},
                                       {"command", join_words(program.words)},
                                       {"folder", program.folder},
                                       {"env", join_words(program.environment)},
                                       {"prepare", program.prepare},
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
