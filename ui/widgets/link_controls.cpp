#include "ui/widgets/link_controls.hpp"

#include <QComboBox>
#include <QFormLayout>

#include "core/analysis/ranks/link_costs.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/option_fields.hpp"
#include "ui/widgets/option_slider.hpp"

namespace isoscope {
namespace {

Choices link_choices(const Snapshot& study) {
    Choices choices;
    for (const System& system : study.systems) {
        if (find_link_costs(study.points, system.name, Precision::f32))
            choices.emplace_back("As timed on " + system.name, system.name);
    }
    choices.emplace(choices.begin(), choices.empty() ? "Usual: " + link_preset_names().front() : "The study's own", "");
    for (const std::string& name : link_preset_names()) choices.emplace_back(name, name);
    return choices;
}

}  // namespace

LinkControls::LinkControls(Workbench& bench) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 8, 0, 0);
    form->setVerticalSpacing(4);
    form->addRow(heading_label("Network"));
    QComboBox* link = option_box(bench, option::link, [this, &bench] {
        return isHidden() ? Choices{} : link_choices(bench.document.catalogue()->snapshot());
    });
    form->addRow(link);
    // Typed values overrule a link, so a newly chosen one would not show.
    connect(link, &QComboBox::activated, this, [&bench] {
        bench.set_options({{option::latency, ""}, {option::bandwidth, ""}});
    });
    auto* latency = new OptionSlider(bench, option::latency, "Latency (s)", {.log = true, .at_least = {1e-7, 1e-3}});
    auto* bandwidth =
        new OptionSlider(bench, option::bandwidth, "Bandwidth (B/s)", {.log = true, .at_least = {1e7, 1e12}});
    form->addRow(latency);
    form->addRow(bandwidth);
    hide();
    connect(&bench, &Workbench::drawn, this, [=, this, &bench](const Drawing& drawing) {
        if (!drawing.scene) return;
        setVisible(
            std::ranges::any_of(drawing.scene->entries, [](const Subject* one) { return one->counted != nullptr; }));
        if (isHidden()) return;
        offer(*link, link_choices(drawing.catalogue->snapshot()), bench.view()[option::link]);
        const Link values = drawing.catalogue->link(drawing.scene->view);
        if (!bench.view().has(option::latency)) latency->show_value(values.latency_seconds, 3);
        if (!bench.view().has(option::bandwidth)) bandwidth->show_value(values.bytes_a_second, 3);
    });
}

}  // namespace isoscope
