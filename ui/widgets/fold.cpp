#include "ui/widgets/fold.hpp"

#include <QFormLayout>
#include <QSettings>
#include <QToolButton>

namespace isoscope {

Fold::Fold(const QString& title) : button_(new QToolButton), form_(new QFormLayout) {
    auto* body = new QWidget;
    body->setLayout(form_);
    form_->setContentsMargins({});
    form_->setVerticalSpacing(4);
    button_->setObjectName(title);
    button_->setText(title);
    button_->setCheckable(true);
    button_->setAutoRaise(true);
    button_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(button_);
    layout->addWidget(body);

    const QString key = "unfolded/" + title;
    const auto follow = [this, body](bool is_open) {
        button_->setArrowType(is_open ? Qt::DownArrow : Qt::RightArrow);
        body->setVisible(is_open);
    };
    button_->setChecked(QSettings().value(key).toBool());
    follow(button_->isChecked());
    connect(button_, &QToolButton::toggled, this, follow);
    connect(button_, &QToolButton::clicked, this, [key](bool is_open) { QSettings().setValue(key, is_open); });
}

void Fold::open() const {
    button_->setChecked(true);
}

void show_field(QWidget& field, bool is_shown) {
    field.setVisible(is_shown);
    if (QWidget* label = static_cast<QFormLayout*>(field.parentWidget()->layout())->labelForField(&field))
        label->setVisible(is_shown);
}

}  // namespace isoscope
