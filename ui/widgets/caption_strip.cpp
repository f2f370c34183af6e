#include "ui/widgets/caption_strip.hpp"

#include <QPainter>

#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace isoscope {

CaptionStrip::CaptionStrip() {
    QFont font = product_font(12);
    // Kerning a paragraph takes milliseconds.
    font.setStyleStrategy(static_cast<QFont::StyleStrategy>(font.styleStrategy() | QFont::PreferNoShaping));
    setFont(font);
    setFixedHeight(3 * fontMetrics().lineSpacing() + 2);
}

void CaptionStrip::set_text(const std::string& text) {
    if (text_ == qt(text)) return;
    text_ = qt(text);
    setToolTip(tip(text));
    update();
}

void CaptionStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(Theme::of(palette()).muted);
    painter.drawText(rect(), Qt::TextWordWrap, fontMetrics().elidedText(text_, Qt::ElideRight, width() * 28 / 10));
}

}  // namespace isoscope
