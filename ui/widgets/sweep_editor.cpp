#include "ui/widgets/sweep_editor.hpp"

#include <utility>

#include <fmt/format.h>

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/topology.hpp"
#include "core/measure/sweep_estimate.hpp"
#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {
namespace {

std::string estimate_text(std::size_t points, const SweepEstimate& guess) {
    if (guess.already_measured == points) return fmt::format("All {} points are measured already.", points);
    std::string text = fmt::format("{} points: about {}, and {} of memory.", points, format_duration(guess.seconds),
                                   format_bytes(guess.peak_bytes));
    if (guess.already_measured > 0) text += fmt::format(" {} are measured already.", guess.already_measured);
    if (guess.beyond_memory > 0)
        text += fmt::format(" {} are beyond this machine's memory, and will be skipped.", guess.beyond_memory);
    return text;
}

}  // namespace

SweepEditor::SweepEditor(Workbench& bench)
    : bench_(bench), devices_(hint_label()), estimate_(plain_label()), jobs_(bench.messages, bench.activity) {
    const std::string doubling = fmt::format("1:{0}:x2,{0}", core_count());
    request_.threads = core_count() <= 4 ? fmt::format("1:{}", core_count()) : doubling;
    std::vector<std::string> names;
    std::string descriptions;
    for (const Workload& workload : workloads()) {
        names.push_back(workload.name);
        descriptions += fmt::format("{}: {} ", workload.name, workload.description);
    }
    const std::string list = " A list is 256,1000,2^20 or 1:16 or 2^8:2^20:x4, or a mix.";

    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->setVerticalSpacing(4);
    add_field(*form, "workload", "Workload", request_.workloads, names, descriptions);
    add_field(*form, "devices", "Devices", request_.devices, {"cpu"},
              "Such as cpu,cuda:0,cpu+cuda:0. A + joins a hybrid, and cpu@0-3 is a group of cores.");
    form->addRow(devices_);
    add_field(*form, "n", "Sizes n", request_.n, {"1024", "2^6:2^15:x2", "2^8:2^20:x4"},
              "The size of one problem." + list);
    add_field(*form, "batch", "Batches", request_.batch, {"1", "2^2:2^14:x2"}, "Transforms in one run." + list);
    add_field(*form, "threads", "CPU threads", request_.threads, {"1", doubling}, "Empty means every core." + list);
    add_field(*form, "sms", "GPU SMs", request_.sms, {"8:64:x2"}, "The GPU's multiprocessors. Empty means all." + list);
    add_field(*form, "precision", "Precision", request_.precisions, {"f32", "f64", "f32,f64"},
              "Single or double precision");
    add_field(*form, "memory", "Host memory", request_.memory, memory_kinds, "What a GPU copies from and to");
    add_field(*form, "planner", "FFTW planner", request_.planner, planner_rigours,
              "How hard FFTW looks for a fast plan");
    add_field(*form, "placement", "Placement", request_.placement, {"out-of-place", "in-place"},
              "Whether the output overwrites the input");
    add_field(*form, "split", "Hybrid split", request_.split, {"stealing", "model", "30:70"},
              "How a hybrid's devices share the work: by stealing it from each other, by the model's fixed shares, or "
              "by yours");
    add_field(*form, "system", "System name", options_.system, {},
              "A name for this machine in the study. Empty means its host name.");

    auto* budget = new QDoubleSpinBox;
    budget->setObjectName("budget");
    budget->setRange(0.01, 3600);
    budget->setSuffix(" s");
    budget->setValue(options_.measure.sampling.budget_seconds);
    budget->setToolTip("How long to sample a point whose time stays noisy");
    connect(budget, &QDoubleSpinBox::valueChanged, this, [this](double seconds) {
        options_.measure.sampling.budget_seconds = seconds;
        estimate();
    });
    form->addRow("Budget a point", budget);
    auto* again = new QCheckBox("Add samples to finished points");
    connect(again, &QCheckBox::toggled, this, [this](bool checked) {
        options_.again = checked;
        estimate();
    });
    form->addRow(again);
    estimate_->setObjectName("estimate");
    form->addRow(estimate_);
    connect(&bench.document, &Document::changed, this, &SweepEditor::estimate);
}

void SweepEditor::add_field(QFormLayout& form, const char* name, const QString& label, std::string& value,
                            const std::vector<std::string>& suggestions, const std::string& help) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setEditable(true);
    box->setCompleter(nullptr);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setToolTip(tip(help));
    for (const std::string& suggestion : suggestions) box->addItem(qt(suggestion));
    box->setCurrentText(qt(value));
    if (&value == &request_.threads || &value == &request_.sms) box->lineEdit()->setPlaceholderText("all");
    if (&value == &options_.system) box->lineEdit()->setPlaceholderText(QSysInfo::machineHostName());
    connect(box, &QComboBox::currentTextChanged, this, [this, &value](const QString& text) {
        value = text.trimmed().toStdString();
        estimate();
    });
    form.addRow(label, box);
}

void SweepEditor::showEvent(QShowEvent* /*event*/) {
    // Only now, because starting a GPU's driver takes a while.
    if (!std::exchange(has_devices_, true)) list_devices();
    estimate();
}

void SweepEditor::list_devices() {
    jobs_.run([this] {
        return [this, devices = bench_.sweep.host().list()] {
            QStringList lines;
            for (const auto& [id, name, reason] : devices) {
                lines << qt(id + (reason.empty() ? ": " + name : " is unavailable: " + reason));
                if (id != "cpu" && reason.empty())
                    findChild<QComboBox*>("devices")->addItems({qt(id), qt(fmt::format("cpu,{0},cpu+{0}", id))});
            }
            devices_->setText(lines.join('\n'));
        };
    });
}

void SweepEditor::estimate() {
    if (!isVisible()) return;
    jobs_.run_latest([this, request = request_, options = options_, catalogue = bench_.document.catalogue()] {
        std::string text;
        bool is_valid = true;
        try {
            const auto tasks = plan_sweep(request, core_count());
            const std::string system = options.system.empty() ? bench_.sweep.host().system({}).name : options.system;
            text = estimate_text(tasks.size(),
                                 estimate_sweep(tasks, options.measure, catalogue->snapshot(), system, options.again));
        } catch (const InputError& error) {
            text = fmt::format("This cannot run: {}.", error.what());
            is_valid = false;
        }
        return [=, this] {
            is_valid_ = is_valid;
            estimate_->setText(qt(text).left(300));
            emit changed();
        };
    });
}

std::string SweepEditor::command_line() const {
    std::string line = "isoscope-cli " + measure_arguments(request_);
    if (const double budget = options_.measure.sampling.budget_seconds; budget != SamplingRule().budget_seconds)
        line += fmt::format(" --budget {}", budget);
    if (!options_.system.empty()) line += " --system=" + shell_quote(options_.system);
    if (options_.again) line += " --again";
    const auto& study = bench_.document.path();
    return line + " --study " + shell_quote(study.empty() ? "my.isoscope" : study.string());
}

}  // namespace isoscope
