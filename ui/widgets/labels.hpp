// Labels that wrap, and never take a user's text for markup.
#pragma once

#include <QLabel>

#include "ui/theme.hpp"

namespace isoscope {

inline QLabel* plain_label(const QString& text = {}) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setText(text);
    return label;
}

inline QLabel* hint_label(const QString& text = {}) {
    QLabel* label = plain_label(text);
    label->setFont(product_font(12));
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

/// For a page's answer. Give it the text of `to_rich_text`.
inline QLabel* answer_label() {
    QLabel* label = plain_label();
    label->setObjectName("finding");
    label->setTextFormat(Qt::RichText);
    label->setFont(product_font(15));
    label->setFrameShape(QFrame::StyledPanel);
    label->setBackgroundRole(QPalette::Base);
    label->setAutoFillBackground(true);
    label->setMargin(6);
    return label;
}

inline QLabel* heading_label(const QString& text, int pixels = base_font_pixels) {
    QLabel* label = plain_label(text);
    label->setFont(product_font(pixels, true));
    return label;
}

}  // namespace isoscope
