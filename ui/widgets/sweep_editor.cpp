#include "ui/widgets/sweep_editor.hpp"

#include <utility>

#include <fmt/format.h>

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/topology.hpp"
#include "core/measure/sweep_estimate.hpp"
#include "ui/text.hpp"
#include "ui/widgets/fold.hpp"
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
    query_.request = {
        {"n", "1024"},
        {"batch", "2^2:2^14:x2"},
        {"threads", fmt::format(fmt::runtime(core_count() <= 4 ? "1:{0}" : "1:{0}:x2,{0}"), core_count())}};
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->setVerticalSpacing(4);
    auto* fold = new Fold("More options");
    QFormLayout& rare = fold->form();
    add_parameter_fields(*form, rare);
    add_rank_fields(*form);
    add_field(rare, "sample", "Keep only", query_.sample, {"50", "200"},
              "Keeps only this many of the points, spread over all the settings. Empty means all.");
    add_field(rare, "system", "System name", query_.sweep.system, {},
              "A name for this machine in the study. Empty means its host name.")
        ->lineEdit()
        ->setPlaceholderText(QSysInfo::machineHostName());
    add_sampling_fields(rare);
    form->addRow(fold);
    estimate_->setObjectName("estimate");
    form->addRow(estimate_);
    follow_devices();
    connect(&bench.document, &Document::changed, this, &SweepEditor::estimate);
}

void SweepEditor::add_parameter_fields(QFormLayout& form, QFormLayout& rare) {
    std::vector<const Parameter*> fields;
    for (const Parameter& parameter : parameters()) {
        if (parameter.is_swept()) fields.push_back(&parameter);
    }
    // The workload and the devices decide which of the other fields are shown.
    std::ranges::stable_sort(fields, {}, [](const Parameter* parameter) {
        return std::tuple(parameter != &setting::workload, parameter != &setting::device, parameter->role);
    });
    for (const Parameter* parameter : fields) {
        Names offered = parameter->examples.empty() ? parameter->choices : parameter->examples;
        std::string help =
            parameter->help + (parameter->most > 0 ? ". A list is 256,1000,2^20 or 1:16 or 2^8:2^20:x4, or a mix."
                                                   : ". Put commas between several.");
        for (const Workload& workload : parameter == &setting::workload ? workloads() : std::vector<Workload>{}) {
            offered.push_back(workload.name);
            help += fmt::format(" {}: {}", workload.name, workload.description);
        }
        std::string& list = query_.request.try_emplace(parameter->name, parameter->usual).first->second;
        const bool is_rare = parameter->role == Parameter::Role::variant && parameter != &setting::workload &&
                             parameter != &setting::device && parameter != &setting::dims;
        QComboBox* box = add_field(is_rare ? rare : form, parameter->option, qt(parameter->label), list, offered, help);
        if (parameter->role == Parameter::Role::resource && parameter->usual.empty())
            box->lineEdit()->setPlaceholderText("all");
        if (parameter == &setting::device) form.addRow(devices_);
    }
}

void SweepEditor::add_rank_fields(QFormLayout& form) {
    Launch& launch = query_.sweep.measure.launch;
    auto* calibrates = new QCheckBox("Calibrate the model beside each run");
    calibrates->setObjectName("calibrates");
    connect(calibrates, &QCheckBox::toggled, this, [this](bool checked) {
        query_.calibrates = checked;
        estimate();
    });
    form.addRow(calibrates);
    add_field(form, "hostfile", "Host file", launch.host_file, {}, "For Open MPI's mpirun. Empty means this machine.");
    add_field(form, "launcher", "Launcher", launch.launcher, {"srun --ntasks={ranks}"},
              "Another launcher and its arguments, which no shell sees. Empty means mpirun.");
    add_field(form, "simulate", "Simulate", launch.simulate, {"", "hypercube", "mesh"},
              "Runs the ranks in SimGrid, on a network of this shape");
    add_field(form, "latency", "Latency (s)", launch.latency, {}, "Of each simulated link");
    add_field(form, "bandwidth", "Bandwidth (B/s)", launch.bandwidth, {}, "Of each simulated link, in each direction");
    add_field(form, "node-speed", "Node (FLOP/s)", launch.node_speed, {}, "The speed of each simulated node");
}

bool SweepEditor::uses(const Parameter& parameter) const {
    try {
        for (const Cell& workload : setting::workload.parse(query_.request.at(setting::workload.name))) {
            for (const std::string& device : split(query_.request.at(setting::device.name), ',')) {
                if (parameter.applies_to({{display(workload)}, {device}})) return true;
            }
        }
    } catch (const InputError&) {
        return parameter.devices.empty() || parameter.is_for("cpu");
    }
    return &parameter == &setting::workload || &parameter == &setting::device;
}

bool SweepEditor::uses_ranks() const {
    return uses(setting::ranks);
}

MeasureQuery SweepEditor::query() const {
    MeasureQuery shown = query_;
    std::erase_if(shown.request, [this](const auto& list) { return !uses(*find_parameter(list.first)); });
    if (!uses_ranks()) shown.sweep.measure.launch = {};
    shown.calibrates &= uses_ranks() && !shown.sweep.measure.launch.is_simulated();
    shown.study = bench_.document.path().empty() ? "my.isoscope" : bench_.document.path().string();
    return shown;
}

void SweepEditor::follow_devices() {
    const auto show = [this](const Names& names, bool is_shown) {
        for (const std::string& name : names) show_field(*findChild<QComboBox*>(qt(name)), is_shown);
    };
    for (const Parameter& parameter : parameters()) {
        if (parameter.is_swept()) show({parameter.option}, uses(parameter));
    }
    const bool is_simulated = query_.sweep.measure.launch.is_simulated();
    findChild<QCheckBox*>("calibrates")->setVisible(uses_ranks() && !is_simulated);
    show({"hostfile", "launcher", "simulate"}, uses_ranks());
    show({"latency", "bandwidth", "node-speed"}, uses_ranks() && is_simulated);
}

void SweepEditor::add_sampling_fields(QFormLayout& form) {
    auto* budget = new QDoubleSpinBox;
    budget->setObjectName("budget");
    budget->setRange(0.01, 3600);
    budget->setSuffix(" s");
    budget->setValue(query_.sweep.measure.sampling.budget_seconds);
    budget->setToolTip("How long to sample a point whose time stays noisy");
    connect(budget, &QDoubleSpinBox::valueChanged, this, [this](double seconds) {
        query_.sweep.measure.sampling.budget_seconds = seconds;
        estimate();
    });
    form.addRow("Time limit per point", budget);
    auto* visits = new QSpinBox;
    visits->setObjectName("visits");
    visits->setRange(0, 1000);
    visits->setSpecialValueText("5 to 15, as needed");
    visits->setToolTip(tip(
        "How often each point is set up and sampled, in passes through the sweep. A 95% interval takes three visits."));
    connect(visits, &QSpinBox::valueChanged, this, [this](int count) {
        query_.sweep.visits = count > 0 ? std::optional(count) : std::nullopt;
        estimate();
    });
    form.addRow("Visits per point", visits);
    auto* follow = new QSpinBox;
    follow->setObjectName("follow");
    follow->setRange(0, 10'000);
    follow->setSpecialValueText("No: measure all");
    follow->setSuffix(" points");
    follow->setToolTip("Measures only this many of the points, each where a model of the others knows least");
    connect(follow, &QSpinBox::valueChanged, this, [this](int count) {
        query_.sweep.follow = count;
        estimate();
    });
    form.addRow("Model chooses", follow);
    auto* again = new QCheckBox("Add visits to finished points");
    connect(again, &QCheckBox::toggled, this, [this](bool checked) {
        query_.sweep.again = checked;
        estimate();
    });
    form.addRow(again);
}

QComboBox* SweepEditor::add_field(QFormLayout& form, const std::string& name, const QString& label, std::string& value,
                                  const std::vector<std::string>& suggestions, const std::string& help) {
    auto* box = new QComboBox;
    box->setObjectName(qt(name));
    box->setEditable(true);
    box->setCompleter(nullptr);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setToolTip(tip(help));
    for (const std::string& suggestion : suggestions) box->addItem(qt(suggestion));
    box->setCurrentText(qt(value));
    connect(box, &QComboBox::currentTextChanged, this, [this, &value](const QString& text) {
        value = text.trimmed().toStdString();
        follow_devices();
        estimate();
    });
    form.addRow(label, box);
    return box;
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
            std::string missing;
            for (const auto& [id, name, reason] : devices) {
                if (reason.empty()) lines << qt(id + ": " + name);
                if (!reason.empty()) missing += fmt::format("{} is unavailable: {}. ", id, reason);
                if (id == "cpu" || !reason.empty()) continue;
                auto* box = findChild<QComboBox*>("devices");
                box->addItem(qt(id));
                if (id != "mpi") box->addItem(qt(fmt::format("cpu,{0},cpu+{0}", id)));
            }
            devices_->setText(lines.join('\n'));
            if (!missing.empty()) devices_->setToolTip(tip(missing));
        };
    });
}

void SweepEditor::estimate() {
    if (!isVisible()) return;
    jobs_.run_latest([this, query = query(), catalogue = bench_.document.catalogue()] {
        std::string text;
        bool is_valid = true;
        try {
            const SweepOptions& options = query.sweep;
            const auto tasks = query.tasks(bench_.sweep.host());
            const std::string system = options.system.empty() ? bench_.sweep.host().system({}).name : options.system;
            text = estimate_text(tasks.size(), estimate_sweep(tasks, options, catalogue->snapshot(), system));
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

}  // namespace isoscope
