// Text in which the symbols t_c, t_s, t_w and T_o get real subscripts. Nothing else in it is taken for markup.
#pragma once

#include <QTextLayout>

namespace isoscope {

bool has_subscripts(const QString& text);
/// Escaped HTML, for a label or a document.
QString to_rich_text(const std::string& text);

/// For a painter: the text, wrapped at a width.
class TextBlock {
public:
    TextBlock(const QString& text, const QFont& font, double width);

    double height() const { return height_; }
    void draw(QPainter& painter, QPointF top_left) const { layout_.draw(&painter, top_left); }

private:
    QTextLayout layout_;
    double height_ = 0;
};

}  // namespace isoscope
