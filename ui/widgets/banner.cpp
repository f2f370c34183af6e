#include "ui/widgets/banner.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/widgets/labels.hpp"

namespace isoscope {

Banner::Banner(const Messages& messages) : label_(plain_label()) {
    label_->setObjectName("banner");
    auto* dismiss = new QToolButton;
    dismiss->setText("Dismiss");
    dismiss->setAutoRaise(true);
    dismiss->setShortcut(Qt::Key_Escape);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 3, 6, 3);
    layout->addWidget(label_, 1);
    layout->addWidget(dismiss);
    setAutoFillBackground(true);
    hide();
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(&messages, &Messages::mended, this, &QWidget::hide);
    connect(&messages, &Messages::noticed, this, [this](const QString& news) { show_message(news, false); });
    connect(&messages, &Messages::failed, this,
            [this](const QString& cause) { show_message("Error: " + cause, true); });
}

void Banner::show_message(const QString& text, bool is_error) {
    constexpr int most_characters = 600;
    QPalette colours;
    colours.setColor(QPalette::Window, is_error ? QColor(0xFBDDD0) : QColor(0xD7EAF7));
    for (const auto role : {QPalette::WindowText, QPalette::ButtonText, QPalette::Text})
        colours.setColor(role, Qt::black);
    colours.setColor(QPalette::Button, Qt::white);
    setPalette(colours);
    label_->setText(text.size() > most_characters ? text.left(most_characters) + "…" : text);
    show();
}

}  // namespace isoscope
