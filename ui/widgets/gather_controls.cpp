#include "ui/widgets/gather_controls.hpp"

#include <fmt/format.h>

#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>

#include "core/analysis/gather/gather_cost.hpp"
#include "core/analysis/gather/replay.hpp"
#include "core/analysis/gather/shapes.hpp"
#include "core/analysis/ranks/link_costs.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/option_fields.hpp"

namespace isoscope {
namespace {

constexpr const char* network_filter = "Networks (*.json);;All files (*)";

QHBoxLayout* row_of(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (QWidget* widget : widgets) {
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        row->addWidget(widget, 1);
    }
    return row;
}

}  // namespace

GatherControls::GatherControls(Workbench& bench, NetworkEditor& editor, QWidget* parent)
    : QWidget(parent), bench_(bench), editor_(editor), shape_(new QComboBox), jobs_(bench.messages, bench.activity) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 8, 0, 0);
    form->setVerticalSpacing(3);
    add_builder(*form);
    add_planning(*form);
    hide();
}

QPushButton* GatherControls::button(const char* name, const QString& text, const QString& help,
                                    void (GatherControls::*action)()) {
    auto* made = new QPushButton(text);
    made->setObjectName(name);
    made->setToolTip(tip(help.toStdString()));
    connect(made, &QPushButton::clicked, this, [this, action] { bench_.messages.attempt([&] { (this->*action)(); }); });
    return made;
}

void GatherControls::add_builder(QFormLayout& form) {
    const auto number = [this](const char* name, const char* value, const QString& help) {
        QLineEdit* entry = numbers_[name] = new QLineEdit(value);
        entry->setObjectName(name);
        entry->setToolTip(help);
        return entry;
    };
    shape_->setObjectName("shape");
    for (const std::string& name : network_shapes) shape_->addItem(qt(name));
    form.addRow(heading_label("New network"));
    form.addRow(row_of({shape_, number("nodes", "8", "The number of nodes")}));
    form.addRow("Data (bytes)", number("data", "1e6", "The data on each node"));
    form.addRow("Bandwidth (B/s)",
                number("bandwidth", "1e9", "The bandwidth of each link. Links between clusters get a tenth."));
    form.addRow("Latency (s)", number("latency", "0", "The latency of each link"));
    form.addRow("Spread, seed", row_of({number("spread", "10", "Each link is slower by a random factor of up to this"),
                                        number("seed", "1", "Another seed gives other factors")}));
    auto* systems = new QComboBox;
    systems->setObjectName("links from");
    systems->setToolTip("Takes the bandwidth and latency from a system's exchanges or OSU results");
    systems->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    form.addRow("Links from", systems);
    connect(&bench_.document, &Document::changed, this, [this, systems] {
        Choices choices;
        for (const System& system : bench_.document.catalogue()->snapshot().systems)
            choices.emplace_back(system.name, system.name);
        offer(*systems, choices, systems->currentText().toStdString());
    });
    connect(systems, &QComboBox::textActivated, this,
            [this](const QString& system) { bench_.messages.attempt([&] { take_link_costs(system.toStdString()); }); });
    form.addRow(row_of({button("build", "Build", "Replaces the network with this shape", &GatherControls::build),
                        button("open network", "Open…", "A network in JSON", &GatherControls::open),
                        button("save network", "Save…", "Writes the network as JSON", &GatherControls::save)}));
    form.addRow(
        button("split", "Data from the Subject's Split",
               "The nodes that name one of the subject's devices share its problem, at the size chosen on Explore",
               &GatherControls::take_split));
}

void GatherControls::add_planning(QFormLayout& form) {
    form.addRow(heading_label("Gather"));
    form.addRow("Ports", option_box(bench_, option::ports, {{"Half duplex", "half"}, {"Full duplex", "full"}}));
    form.addRow("Method",
                option_box(bench_, option::gather_method, {{"Exact", "exact"}, {"Within 3/2", "approximate"}}));
    form.addRow("Time limit (s)", option_entry(bench_, option::time_limit));
    form.addRow("Schedule", option_box(bench_, option::schedule,
                                       {{"A period", "period"},
                                        {"One gather", "single"},
                                        {"Direct sending", "direct"},
                                        {"Binomial tree", "binomial"}}));
    form.addRow("ε, or pieces",
                row_of({option_entry(bench_, option::epsilon), option_entry(bench_, option::pieces, "best")}));
    form.addRow(row_of(
        {button("simulate gather", "Simulate", "Carries one gather out in SimGrid, and verifies the bytes at the root",
                &GatherControls::simulate),
         button("stop search", "Stop", "Ends the search with its best schedule, or the simulation",
                &GatherControls::stop)}));
}

void GatherControls::build() {
    std::string source =
        fmt::format("{}:{}", shape_->currentText().toStdString(), numbers_.at("nodes")->text().toStdString());
    for (const auto& [name, entry] : numbers_) {
        if (entry->text().contains(','))
            throw InputError(fmt::format("{}: write one number, with a decimal point", name));
        if (name != "nodes") source += fmt::format(",{}={}", name, entry->text().toStdString());
    }
    editor_.replace(source);
}

void GatherControls::take_link_costs(const std::string& system) {
    const LinkCosts link = link_costs(bench_.document.catalogue()->snapshot().points, system, Precision::f32);
    numbers_.at("bandwidth")->setText(QString::number(link.bytes_a_second()));
    numbers_.at("latency")->setText(QString::number(std::isnan(link.ts) ? 0 : link.ts));
    numbers_.at("spread")->setText("1");
    emit bench_.messages.noticed(qt(link.source + ". Build makes a network of such links."));
}

void GatherControls::open() {
    if (const QString path = QFileDialog::getOpenFileName(this, "Open a network", {}, network_filter); !path.isEmpty())
        editor_.replace(path.toStdString());
}

void GatherControls::save() {
    check_network(editor_.network());
    QFileDialog dialog(this, "Save the network", "network.json", network_filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("json");
    if (dialog.exec() != QDialog::Accepted) return;
    const QString path = dialog.selectedFiles().front();
    replace_file(to_path(path), to_json(editor_.network()));
    editor_.replace(path.toStdString());
}

void GatherControls::take_split() {
    if (!bench_.subject().has_device_models) throw InputError("choose a measured subject with all devices first");
    View view = bench_.view();
    view.set(option::gather, "");
    jobs_.run([this, view, catalogue = bench_.document.catalogue()] {
        const Scene scene(*catalogue, view);
        return [this, catalogue, models = catalogue->models(*scene.entry.series, view), size = scene.size,
                label = scene.about().size_label(scene.size)] {
            editor_.edit([&](Network& network) {
                network = with_split(network, *models, size);
                emit bench_.messages.status(qt("The data is the result at " + label));
            });
        };
    });
}

void GatherControls::stop() {
    bench_.stop_search();
    std::exchange(simulation_, {}).request_stop();
}

void GatherControls::simulate() {
    emit bench_.messages.status("Simulating");
    jobs_.run_latest(
        [this, catalogue = bench_.document.catalogue(), view = bench_.view(), stop = simulation_.get_token()] {
            const auto over = qScopeGuard([this] { emit bench_.messages.status({}); });
            const GatherScript script = catalogue->gather_plan(view, stop)->script(view[option::schedule]);
            const GatherRun run = run_gather(std::nullopt, script, MeasureOptions{}.run_limit_seconds, stop);
            emit bench_.messages.noticed(qt(fmt::format(
                "Simulated: one gather took {}, and {} were planned. The root verified {} bytes.",
                format_seconds(run.seconds), format_seconds(replay(script.network, script.ports, script.messages)),
                run.verified_bytes.value_or(0))));
            return nullptr;
        });
}

}  // namespace isoscope
