#include "ui/widgets/caption_strip.hpp"

#include <QPainter>

#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace isoscope {

CaptionStrip::CaptionStrip() {
    setFont(product_font(12));
    wrap();
}

void CaptionStrip::set_text(const std::string& text, const std::string& whole) {
    setToolTip(tip(whole));
    if (text_ == qt(text)) return;
    text_ = qt(text);

    wrap();
    update();
}

void CaptionStrip::wrap() {
    const int line = fontMetrics().lineSpacing();
    block_.emplace(text_, font(), width());
    // The least height keeps the figures still while a slider changes a few words.
    setFixedHeight(std::clamp(qCeil(block_->height()), 2 * line, 8 * line) + 2);
}

void CaptionStrip::resizeEvent(QResizeEvent* /*event*/) {
    wrap();
}

void CaptionStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(Theme::of(palette()).muted);
    if (block_) block_->draw(painter, {});
}

}  // namespace isoscope
