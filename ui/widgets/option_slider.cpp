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

OptionSlider::OptionSlider(Workbench& bench, const Option<double>& option, const QString& label, const Axis& scale)
    : scale_(scale), slider_(new QSlider(Qt::Horizontal)), entry_(new QLineEdit) {
    setToolTip(tip(option.help));
    slider_->setObjectName(qt(option.name));
    slider_->setAccessibleName(qt(option.help));
    slider_->setRange(0, positions);
    entry_->setObjectName(qt(option.name));
    entry_->setAlignment(Qt::AlignRight);
    entry_->setFixedWidth(84);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(0);
    layout->addWidget(new QLabel(label), 0, 0);
    layout->addWidget(entry_, 0, 1);
    layout->addWidget(slider_, 1, 0, 1, 2);

    connect(slider_, &QSlider::valueChanged, this, [this, &bench, &option](int position) {
        const double where = std::lerp(scale_.position(scale_.at_least.low), scale_.position(scale_.at_least.high),
                                       static_cast<double>(position) / positions);
        bench.set_options({{option, fmt::format("{:.3g}", scale_.value_at(where))}});
    });
    connect(entry_, &QLineEdit::editingFinished, this, [this, &bench, &option] {
        if (!entry_->isModified()) return;
        entry_->setModified(false);
        bench.set_options({{option, entry_->text().trimmed().toStdString()}});
    });
    const auto follow = [this, &bench, &option] { show_value(bench.view()[option]); };
    connect(&bench, &Workbench::view_changed, this, follow);
    follow();
}

void OptionSlider::show_value(double value, int digits) {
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
