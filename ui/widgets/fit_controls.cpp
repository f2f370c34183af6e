#include "ui/widgets/fit_controls.hpp"

#include <fmt/format.h>

#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QSlider>

#include "core/base/text.hpp"
#include "core/model/fit/fitting.hpp"
#include "ui/widgets/choices.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/option_fields.hpp"

namespace isoscope {
namespace {

Choices plain_choices(const std::vector<std::string>& names) {
    Choices choices;
    for (const std::string& name : names) choices.emplace_back(name, name);
    return choices;
}

std::string value_text(const Observations& data, std::size_t input, double value) {
    return data.is_category(input) ? display(input_cell(data, input, value)) : fmt::format("{}", value);
}

}  // namespace

FitControls::FitControls(Workbench& bench, QWidget* parent)
    : QWidget(parent), bench_(bench), inputs_(new QListWidget), what_if_(new QFormLayout) {
    auto* form = new QFormLayout;
    form->setVerticalSpacing(4);
    form->addRow(heading_label("Fit"));
    add_choice(*form, option::target, "Predict");
    add_choice(*form, option::method, "Method");
    form->addRow("Formula", option_entry(bench, option::fit_formula, "or yours: a*n^3/p + b"));
    form->addRow("Statistic", option_box(bench, option::statistic, plain_choices(statistics)));
    add_choice(*form, option::hold_out, "Hold out");
    inputs_->setObjectName("inputs");
    inputs_->setToolTip("The inputs that the target depends on");
    inputs_->setFixedHeight(112);
    form->addRow(hint_label("Inputs"));
    form->addRow(inputs_);
    form->addRow(heading_label("What if"));
    add_choice(*form, option::along, "Draw along");
    what_if_->setVerticalSpacing(1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addLayout(form);
    layout->addLayout(what_if_);
    layout->addStretch();
    hide();

    connect(inputs_, &QListWidget::itemChanged, this, [this] {
        std::vector<std::string> ticked;
        for (int row = 0; row < inputs_->count(); ++row) {
            if (inputs_->item(row)->checkState() == Qt::Checked)
                ticked.push_back(inputs_->item(row)->text().toStdString());
        }
        bench_.set_options({{option::inputs, join(ticked, ",")}, {option::at, ""}, {option::along, ""}});
    });
    connect(&bench, &Workbench::drawn, this, &FitControls::follow_drawing);
}

QComboBox* FitControls::add_choice(QFormLayout& form, const ViewOption& option, const QString& label) {
    auto* box = choices_[&option] = new QComboBox;
    box->setObjectName(qt(option.name));
    box->setToolTip(tip(option.help));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    form.addRow(label, box);
    connect(box, &QComboBox::activated, this, [this, box, &option] {
        ViewEdits edits{{option, box->currentData().toString().toStdString()}};
        // What is held out may have been an input.
        if (&option == &option::hold_out) edits.insert(edits.end(), {{option::at, ""}, {option::along, ""}});
        bench_.set_options(edits);
    });
    return box;
}

void FitControls::follow_drawing(const Drawing& drawing) {
    if (!isVisible()) return;
    setEnabled(drawing.fit != nullptr || !drawing.scene);
    if (!drawing.fit) return;
    if (std::exchange(fitted_, drawing.fit) != drawing.fit) {
        list_inputs();
        make_movers();
    }
    const FitRequest& request = fitted_->request;
    offer(*choices_.at(&option::target), plain_choices(fitted_->targets), request.target);
    offer(*choices_.at(&option::method), plain_choices(fit_methods), request.method);
    Choices groups = plain_choices(fitted_->settings);
    groups.insert(groups.begin(), {"Single points", ""});
    offer(*choices_.at(&option::hold_out), groups, request.hold_out);
    const View& view = drawing.scene->view;
    const Observations& data = fitted_->fit.data;
    offer(*choices_.at(&option::along), plain_choices(data.names),
          data.names.empty() ? "" : data.names[fitted_->along(view)]);
    for (std::size_t input = 0; input < movers_.size(); ++input) {
        const auto& [slider, entry, stops] = movers_[input];
        const double value = fitted_->point(view)[input];
        const QSignalBlocker quiet(slider);
        if (!slider->isSliderDown())
            slider->setValue(static_cast<int>(std::ranges::lower_bound(stops, value) - stops.begin()));
        entry->setText(qt(value_text(data, input, value)));
    }
}

void FitControls::list_inputs() {
    const QSignalBlocker quiet(inputs_);
    inputs_->clear();
    for (const std::string& name : fitted_->settings)
        (new QListWidgetItem(qt(name), inputs_))
            ->setCheckState(std::ranges::count(fitted_->request.inputs, name) > 0 ? Qt::Checked : Qt::Unchecked);
}

void FitControls::make_movers() {
    while (what_if_->rowCount() > 0) what_if_->removeRow(0);
    movers_.clear();
    const Observations& data = fitted_->fit.data;
    for (std::size_t input = 0; input < data.names.size(); ++input) {
        const Mover& mover =
            movers_.emplace_back(Mover{new QSlider(Qt::Horizontal), new QLineEdit, thinned(data.levels(input), 200)});
        mover.slider->setObjectName(qt("move " + data.names[input]));
        mover.slider->setRange(0, static_cast<int>(mover.stops.size()) - 1);
        mover.slider->setPageStep(1);
        mover.entry->setObjectName(qt("value of " + data.names[input]));
        mover.entry->setToolTip("Any value, beyond the slider's ends too");
        what_if_->addRow(plain_label(qt(data.names[input])), mover.entry);
        what_if_->addRow(mover.slider);
        connect(mover.slider, &QSlider::valueChanged, this, [this, input](int stop) {
            move(input, value_text(fitted_->fit.data, input, movers_[input].stops[stop]));
        });
        connect(mover.entry, &QLineEdit::editingFinished, this, [this, input, entry = mover.entry] {
            if (entry->isModified()) move(input, entry->text().trimmed().toStdString());
        });
    }
}

void FitControls::move(std::size_t input, const std::string& value) {
    const std::string start = fitted_->fit.data.names[input] + "=";
    bench_.edit_view([&](View& view) {
        auto settings = view[option::at];
        std::erase_if(settings, [&](const std::string& setting) { return setting.starts_with(start); });
        settings.push_back(start + value);
        view.set_list(option::at, settings);
        fitted_->point(view);
    });
}

}  // namespace isoscope
