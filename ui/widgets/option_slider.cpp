#include "ui/widgets/option_slider.hpp"

#include <fmt/format.h>

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>

#include "ui/text.hpp"

namespace isoscope {
namespace {

constexpr int positions = 180;

}  // namespace

ValueSlider::ValueSlider(const std::string& name, const QString& label, const std::string& help, const Axis& scale,
                         const std::function<void(const std::string&)>& changed)
    : scale_(scale), slider_(new QSlider(Qt::Horizontal)), entry_(new QLineEdit) {
    setToolTip(tip(help));
    slider_->setObjectName(qt(name));
    slider_->setAccessibleName(qt(help));
    slider_->setRange(0, positions);
    entry_->setObjectName(qt(name));
    entry_->setAlignment(Qt::AlignRight);
    entry_->setFixedWidth(84);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(0);
    layout->addWidget(new QLabel(label), 0, 0);
    layout->addWidget(entry_, 0, 1);
    layout->addWidget(slider_, 1, 0, 1, 2);

    connect(slider_, &QSlider::valueChanged, this, [this, changed](int position) {
        const double where = std::lerp(scale_.position(scale_.at_least.low), scale_.position(scale_.at_least.high),
                                       static_cast<double>(position) / positions);
        changed(fmt::format("{:.3g}", scale_.value_at(where)));
    });
    connect(entry_, &QLineEdit::editingFinished, this, [this, changed] {
        if (!entry_->isModified()) return;
        entry_->setModified(false);
        changed(entry_->text().trimmed().toStdString());
    });
}

OptionSlider::OptionSlider(Workbench& bench, const Option<double>& option, const QString& label, const Axis& scale)
    : ValueSlider(option.name, label, option.help, scale, [&bench, &option](const std::string& text) {
          bench.set_options({{option, text}});
      }) {
    const auto follow = [this, &bench, &option] { show_value(bench.view()[option]); };
    connect(&bench, &Workbench::view_changed, this, follow);
    follow();
}

void ValueSlider::show_value(double value, int digits) {
    value = shown_ = std::isnan(value) ? shown_ : value;
    if (std::isnan(value)) return;
    if (!entry_->isModified()) entry_->setText(qt(fmt::format("{:.{}g}", value, digits)));
    const auto [low, high] = scale_.at_least;
    const double part = (scale_.position(std::clamp(value, low, high)) - scale_.position(low)) /
                        (scale_.position(high) - scale_.position(low));
    const QSignalBlocker quiet(slider_);
    slider_->setValue(qRound(part * positions));
}

}  // namespace isoscope
