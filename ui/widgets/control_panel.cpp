#include "ui/widgets/control_panel.hpp"

#include <array>
#include <utility>

#include <fmt/format.h>

#include <QComboBox>
#include <QFormLayout>
#include <QListWidget>

#include "core/base/text.hpp"
#include "ui/text.hpp"
#include "ui/widgets/choices.hpp"
#include "ui/widgets/fold.hpp"
#include "ui/widgets/formula_controls.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/link_controls.hpp"
#include "ui/widgets/option_fields.hpp"

namespace isoscope {
namespace {

constexpr std::size_t most_choices = 300;

QFormLayout* group_layout(QWidget* group, const QString& heading) {
    auto* form = new QFormLayout(group);
    form->setContentsMargins(0, 8, 0, 0);
    form->setVerticalSpacing(4);
    form->addRow(heading_label(heading));
    return form;
}

Axis log_scale(double low, double high) {
    return {.log = true, .at_least = {low, high}};
}

/// A list that is as wide as its entries, however narrow the box.
class WideComboBox : public QComboBox {
    void showPopup() override {
        view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 30, 700));
        QComboBox::showPopup();
    }
};

}  // namespace

ControlPanel::ControlPanel(Workbench& bench)
    : bench_(bench),
      model_group_(new QWidget),
      speed_group_(new QWidget),
      usual_(new QWidget),
      chooser_(new QWidget),
      rivals_(new QListWidget) {
    auto* chooser = new QFormLayout(chooser_);
    chooser->setContentsMargins({});
    add_choice(*chooser, option::subject, "Subject");
    add_model_controls();
    add_speed_controls();

    auto* point_group = new QWidget;
    QFormLayout* form = group_layout(point_group, "Question");
    form->addRow(new OptionSlider(bench, option::efficiency, "Target efficiency", {.at_least = {0.05, 0.95}}));
    add_choice(*form, option::p, {});
    add_choice(*form, option::size, {});

    auto* overlay_group = new QWidget;
    group_layout(overlay_group, "Overlay")->addRow(rivals_);
    rivals_->setObjectName("with");
    rivals_->setMinimumHeight(76);
    rivals_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    rivals_->setTextElideMode(Qt::ElideNone);
    rivals_->setWordWrap(true);
    rivals_->setResizeMode(QListView::Adjust);
    rivals_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    connect(rivals_, &QListWidget::itemChanged, this, [this] {
        std::vector<std::string> ids;
        for (int row = 0; row < rivals_->count(); ++row) {
            if (const QListWidgetItem* item = rivals_->item(row); item->checkState() == Qt::Checked)
                ids.push_back(item->data(Qt::UserRole).toString().toStdString());
        }
        bench_.edit_view([&](View& view) { view.set_list(option::with, ids); });
    });

    auto* contents = new QWidget;
    auto* layout = new QVBoxLayout(contents);
    layout->setContentsMargins(10, 0, 6, 6);
    layout->setSpacing(2);
    layout->addWidget(usual_, 1);
    auto* usual = new QVBoxLayout(usual_);
    usual->setContentsMargins({});
    usual->setSpacing(2);
    for (QWidget* group : {point_group, model_group_, speed_group_}) usual->addWidget(group);
    usual->addWidget(new LinkControls(bench));
    usual->addWidget(new FormulaControls(bench));
    usual->addWidget(overlay_group, 1);
    usual->addWidget(rare_controls());
    setWidget(contents);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(292);

    connect(&bench, &Workbench::view_changed, this, &ControlPanel::follow_view);
    connect(&bench, &Workbench::drawn, this, [this](const Drawing& drawing) {
        if (drawing.scene) follow_scene(*drawing.scene);
        if (drawing.costs) show_costs(*drawing.costs);
    });
    follow_view();
}

void ControlPanel::show_instead(QWidget* controls) {
    if (controls == instead_) return;
    if (instead_ != nullptr) instead_->hide();
    instead_ = controls;
    usual_->setVisible(controls == nullptr);
    if (controls == nullptr) return;
    if (controls->parentWidget() != widget()) static_cast<QVBoxLayout*>(widget()->layout())->addWidget(controls, 1);
    controls->show();
}

void ControlPanel::set_needs_constants(bool needed) {
    if (std::exchange(needs_constants_, needed) != needed) follow_view();
}

QComboBox* ControlPanel::add_choice(QFormLayout& form, const ViewOption& option, const QString& label) {
    auto* box = choices_[&option] = new WideComboBox;
    box->setObjectName(qt(option.name));
    box->setToolTip(tip(option.help));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    label.isEmpty() ? form.addRow(box) : form.addRow(label, box);
    connect(box, &QComboBox::activated, this, [this, box, &option] {
        const std::string value = box->currentData().toString().toStdString();
        &option == &option::subject ? bench_.choose_subject(value) : bench_.set_options({{option, value}});
    });
    return box;
}

void ControlPanel::add_model_controls() {
    QFormLayout* form = group_layout(model_group_, "Machine constants, in seconds");
    tc_ = new OptionSlider(bench_, option::tc, "t<sub>c</sub>: update a point", log_scale(1e-12, 1e-6));
    form->addRow(tc_);
    form->addRow(ts_ = new OptionSlider(bench_, option::ts, "t<sub>s</sub>: start a message", log_scale(1e-9, 1e-3)));
    form->addRow(tw_ = new OptionSlider(bench_, option::tw, "t<sub>w</sub>: send a point", log_scale(1e-12, 1e-6)));
}

void ControlPanel::add_speed_controls() {
    QFormLayout* form = group_layout(speed_group_, "What if the devices were faster");
    form->addRow(gpu_speed_ = new OptionSlider(bench_, option::gpu_speed, "GPU speed ×", log_scale(0.1, 10)));
    form->addRow(new OptionSlider(bench_, option::cpu_speed, "CPU speed ×", log_scale(0.1, 10)));
}

QWidget* ControlPanel::rare_controls() {
    auto* fold = new Fold("More settings");
    QFormLayout& form = fold->form();
    add_choice(form, option::tc_from, "t<sub>c</sub> from");
    add_choice(form, option::link_from, "t<sub>s</sub>, t<sub>w</sub> from");
    add_choice(form, option::model, "Model")
        ->setToolTip(tip("Calibrated: each device's measured times, and the contention that calibration runs show. "
                         "Polynomial: one polynomial for each device, and rates that simply add."));
    add_choice(form, option::efficiency_kind, "Efficiency")
        ->setToolTip(
            tip("Marked: " + definition(EfficiencyKind::marked) + " Solo: " + definition(EfficiencyKind::solo)));
    add_choice(form, option::costs, "Costs");
    add_choice(form, option::gather, "Gather");
    add_choice(form, option::most_p, "Largest p");
    add_choice(form, option::most_n, "Largest n");
    add_choice(form, option::beyond, "Extrapolate");
    form.addRow("Work", work_ = option_entry(bench_, option::work, "fitted; or n^3"));
    // Rows that may be hidden never come last, or Qt 6.4 cuts off the row before them.
    form.addRow(hint_label("Baseline"));
    add_choice(form, option::baseline, {});
    return fold;
}

void ControlPanel::follow_view() {
    const Catalogue& catalogue = *bench_.document.catalogue();
    const View& view = bench_.view();
    const Subject& chosen = bench_.subject();
    Choices subjects;
    bool has_model = false;
    bool has_formula = false;
    bool has_devices = false;
    bool has_ranks = false;
    bool has_gpu = false;
    const auto rivals = view[option::with];
    for (const Subject& subject : catalogue.subjects()) {
        const bool is_shown = &subject == &chosen || std::ranges::count(rivals, subject.id) > 0;
        if (is_shown || subject.series_rank < most_choices) subjects.emplace_back(subject.title, subject.id);
        has_model |= is_shown && subject.built_in.has_value();
        has_formula |= is_shown && subject.is_analytic();
        has_devices |= is_shown && subject.has_device_models;
        has_ranks |= is_shown && subject.has_rank_model;
        has_gpu |= is_shown && subject.has_gpu;
    }
    offer(*choices_.at(&option::subject), subjects, chosen.id);
    choices_.at(&option::subject)->setToolTip(tip(chosen.title));
    model_group_->setVisible(has_model || needs_constants_);
    for (const auto& [option, is_shown] :
         std::initializer_list<std::pair<const ViewOption*, bool>>{{&option::tc_from, has_model},
                                                                   {&option::link_from, has_model},
                                                                   {&option::model, has_devices},
                                                                   {&option::efficiency_kind, has_devices},
                                                                   {&option::costs, has_ranks},
                                                                   {&option::gather, has_model || has_devices},
                                                                   {&option::most_p, has_formula},
                                                                   {&option::most_n, has_formula},
                                                                   {&option::beyond, chosen.is_only_points()}})
        show_field(*choices_.at(option), is_shown);
    show_field(*tc_, has_model);
    show_field(*gpu_speed_, has_gpu);
    show_field(*work_, chosen.counted != nullptr || (chosen.is_only_points() && chosen.series->definition == nullptr));
    offer(*choices_.at(&option::beyond),
          {{"No", "1"}, {"To 2 times the p", "2"}, {"To 8 times the p", "8"}, {"To 64 times the p", "64"}},
          view.text(option::beyond));
    speed_group_->setVisible(has_devices);
    offer(*choices_.at(&option::gather),
          {{"Left out", "off"}, {"Model's own links", "links"}, {"Gather page's network", "network"}},
          view.text(option::gather));
    offer(*choices_.at(&option::costs), {{"Calibrated by size", "calibrated"}, {"Three constants", "textbook"}},
          view.text(option::costs));

    Choices sources{{"Subject or slider", ""}};
    for (const System& system : catalogue.snapshot().systems)
        sources.emplace_back("A core of " + system.name, system.name);
    offer(*choices_.at(&option::tc_from), sources, view[option::tc_from]);
    for (auto& [text, system] : sources) text = system.empty() ? "Subject or sliders" : system;
    offer(*choices_.at(&option::link_from), sources, view[option::link_from]);
    for (OptionSlider* slider : {ts_, tw_}) slider->setEnabled(!view.has(option::link_from) || !has_model);
    tc_->setEnabled(!view.has(option::tc_from));
    offer(*choices_.at(&option::efficiency_kind), {{"Marked speeds", "marked"}, {"Solo speeds", "solo"}},
          view.text(option::efficiency_kind));
    offer(*choices_.at(&option::model), {{"Calibrated", "calibrated"}, {"Polynomial", "polynomial"}},
          view.text(option::model));
    for (const auto& [option, powers] :
         {std::pair{&option::most_p, std::vector{4, 6, 8, 10, 14, 20}}, {&option::most_n, {12, 16, 20, 30, 40, 60}}}) {
        std::set<double> values{view[*option]};
        for (const int power : powers) values.insert(std::exp2(power));
        Choices choices;
        for (const double value : values) choices.emplace_back(format_size(value), fmt::format("{}", value));
        offer(*choices_.at(option), choices, fmt::format("{}", view[*option]));
    }
    list_rivals();
}

void ControlPanel::list_rivals() {
    const QSignalBlocker quiet(rivals_);
    const auto ticked = bench_.view()[option::with];
    const Subject& chosen = bench_.subject();
    int row = 0;
    const auto next_item = [&](const std::string& text, const std::string& help) {
        QListWidgetItem* item = row < rivals_->count() ? rivals_->item(row) : new QListWidgetItem(rivals_);
        ++row;
        item->setText(qt(text));
        item->setToolTip(tip(help));
        return item;
    };
    for (const Subject& subject : bench_.document.catalogue()->subjects()) {
        if (&subject == &chosen || !subject.suits(chosen) || subject.series_rank >= most_choices) continue;
        QListWidgetItem* item = next_item(
            subject.title, subject.title + ". Tick it to add it to the slices and to the map of which is fastest.");
        item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsUserCheckable);
        item->setData(Qt::UserRole, qt(subject.id));
        item->setCheckState(std::ranges::count(ticked, subject.id) > 0 ? Qt::Checked : Qt::Unchecked);
    }
    if (row == 0) {
        QListWidgetItem* item = next_item(
            "Nothing else in this study solves the same problem. File ▸ Overlay a Study adds another study.", "");
        item->setFlags(Qt::NoItemFlags);
        item->setData(Qt::CheckStateRole, {});
    }
    while (rivals_->count() > row) delete rivals_->takeItem(row);
}

void ControlPanel::follow_scene(const Scene& scene) {
    const auto& about = scene.about();
    const auto text_of = [](double value) { return fmt::format("{}", value); };
    const auto machine_choice = [&](const Machine& machine) {
        const std::string p = "p = " + format_size(machine.p);
        return std::pair(machine.label == p ? p : machine.label + ", " + p, text_of(machine.p));
    };
    Choices machines;
    for (const Machine& machine : about.machines) machines.push_back(machine_choice(machine));
    Choices reached = machines;
    for (int k = 1; scene.entry.is_only_points() && std::exp2(k) <= scene.view[option::beyond]; ++k) {
        const double p = about.machines.back().p * std::exp2(k);
        reached.emplace_back("p = " + format_size(p) + ", not timed", text_of(p));
    }
    const bool is_beyond = scene.entry.is_only_points() && scene.view[option::p] >= about.machines.front().p;
    if (const double p = std::round(scene.view[option::p]);
        is_beyond && std::ranges::count(reached, text_of(p), &Choices::value_type::second) == 0)
        reached.emplace_back("p = " + format_size(p) + ", not timed", text_of(p));
    offer(*choices_.at(&option::p), reached,
          text_of(is_beyond ? std::round(scene.view[option::p]) : about.machines[scene.machine].p));
    machines.insert(machines.begin(), {scene.entry.has_device_models ? "Marked speed" : "Fewest processors", ""});
    offer(*choices_.at(&option::baseline), machines, scene.view.has(option::baseline) ? text_of(about.baseline_p) : "");

    std::set<double> values(scene.sizes.begin(), scene.sizes.end());
    values.insert(scene.size);
    Choices sizes;
    for (const double size : values) sizes.emplace_back(about.size_label(size), text_of(size));
    offer(*choices_.at(&option::size), sizes, text_of(scene.size));
}

void ControlPanel::show_costs(const MppCosts& costs) {
    const auto show = [&](OptionSlider& slider, const ViewOption& option, const ViewOption& source, double value) {
        // A value that the user set is shown already, and may be newer than this scene. A measured one is rounded to
        // fit its box.
        if (!bench_.view().has(option) || bench_.view().has(source)) slider.show_value(value, 4);
    };
    show(*tc_, option::tc, option::tc_from, costs.tc);
    show(*ts_, option::ts, option::link_from, costs.ts);
    show(*tw_, option::tw, option::link_from, costs.tw);
}

}  // namespace isoscope
