#include "ui/widgets/formula_controls.hpp"

#include <QBoxLayout>
#include <QPushButton>

#include "core/model/formula/expression.hpp"
#include "ui/text.hpp"
#include "ui/widgets/formula_dialog.hpp"

namespace isoscope {

FormulaControls::FormulaControls(Workbench& bench)
    : bench_(bench), layout_(new QVBoxLayout(this)), edit_(new QPushButton("Edit formula…")) {
    auto* add = new QPushButton("New formula…");
    add->setObjectName("new formula");
    add->setToolTip("Type your own T(n, p), or copy a built-in model");
    edit_->setObjectName("edit formula");
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {add, edit_}) {
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this,
                [this, is_new = button == add] { (new FormulaDialog(bench_, is_new, window()))->open(); });
    }
    layout_->setContentsMargins(0, 4, 0, 0);
    layout_->setSpacing(4);
    layout_->addLayout(buttons);
    connect(&bench, &Workbench::view_changed, this, &FormulaControls::follow_view);
    follow_view();
}

void FormulaControls::follow_view() {
    const Subject& chosen = bench_.subject();
    edit_->setVisible(chosen.typed != nullptr);
    Constants saved = chosen.typed != nullptr ? chosen.typed->constants : Constants{};
    const Names rivals = bench_.view()[option::with];
    for (const Subject& subject : bench_.document.catalogue()->subjects()) {
        if (subject.typed != nullptr && std::ranges::count(rivals, subject.id) > 0)
            saved.insert(subject.typed->constants.begin(), subject.typed->constants.end());
    }
    if (saved != saved_) {
        saved_ = saved;
        for (const auto& [name, slider] : std::exchange(sliders_, {})) delete slider;
        for (const auto& [name, value] : saved) {
            // A value near 1 may be an exponent, which a few doublings would carry out of sight.
            const double reach = value > 0.1 && value < 10 && value != 1 ? 2 : 1000;
            const Axis scale = value > 0 ? Axis{.log = true, .at_least = {value / reach, value * reach}}
                                         : Axis{.at_least = {2 * value, value == 0 ? 1 : -value}};
            layout_->addWidget(sliders_[name] = new ValueSlider(
                                   "constant " + name, qt(name), "The constant " + name, scale,
                                   [this, constant = name](const std::string& text) { set_constant(constant, text); }));
        }
    }
    bench_.messages.attempt([&] {
        const Constants given = parse_constants(bench_.view()[option::set]);
        for (const auto& [name, slider] : sliders_)
            slider->show_value(given.contains(name) ? given.at(name) : saved.at(name), 4);
    });
}

void FormulaControls::set_constant(const std::string& name, const std::string& value) {
    bench_.edit_view([&](View& view) {
        Names settings = view[option::set];
        std::erase_if(settings, [&](const std::string& setting) { return setting.starts_with(name + "="); });
        if (!value.empty()) settings.push_back(name + "=" + value);
        parse_constants(settings);
        view.set_list(option::set, settings);
    });
}

}  // namespace isoscope
