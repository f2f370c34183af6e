#include "ui/plot/curve_labels.hpp"

#include <algorithm>

#include "ui/plot/marks.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

constexpr int label_pixels = 10;
constexpr int label_row_height = 12;
constexpr int rows = 2;

bool take(std::vector<QRectF>& taken, const QRectF& box) {
    if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); })) return false;
    taken.push_back(box);
    return true;
}

}  // namespace

void draw_tags(QPainter& painter, const Figure& figure, const Frame& frame, const Theme& theme) {
    std::vector<std::tuple<QPointF, QString, int>> tags;
    std::vector<QRectF> taken;
    for (const Trace& trace : figure.traces) {
        for (const Datum& datum : trace.data) {
            if (datum.tag.empty() || !figure.shows(trace)) continue;
            const QPointF at = frame.place(figure.x.position(datum.x), figure.y.position(datum.y.value));
            tags.emplace_back(at, qt(datum.tag), trace.colour);
            taken.emplace_back(at - QPointF(3, 3), QSizeF(6, 6));
        }
    }
    painter.setFont(product_font(label_pixels));
    for (const auto& [point, text, colour] : tags) {
        for (const QPointF anchor :
             {QPointF(0, 0), QPointF(1, 0), QPointF(0, 1), QPointF(1, 1), QPointF(0, 0.5), QPointF(1, 0.5)}) {
            const QPointF at = point + QPointF(5 - 10 * anchor.x(), 0);
            const QRectF box = text_box(painter.font(), text, at, anchor);
            if (!frame.area.contains(box) || !take(taken, box)) continue;
            painter.setPen(theme.trace(colour));
            draw_text(painter, text, at, anchor);
            break;
        }
    }
}

int height_of_configurations(const Figure& figure, const QRect& area) {
    return figure.configurations.empty() || area.height() < 160 ? 0 : rows * label_row_height - 4;
}

void draw_configurations(QPainter& painter, const Figure& figure, const Frame& frame, const QRect& area,
                         const Theme& theme) {
    if (height_of_configurations(figure, area) == 0) return;
    painter.setFont(product_font(label_pixels));
    painter.setPen(QPen(theme.muted, 1));
    std::vector<QRectF> taken;
    // From the largest, so that a GPU after many threads keeps its name.
    for (auto one = figure.configurations.rbegin(); one != figure.configurations.rend(); ++one) {
        const double x = frame.place(figure.x.position(one->value), 0).x();
        if (!(x >= frame.area.left() - 1 && x <= frame.area.right() + 1)) continue;
        const double width = text_box(painter.font(), qt(one->text), {}, {}).width() + 6;
        for (int row = 0; row < rows; ++row) {
            const QRectF box(std::min(x - width / 2, area.right() + 3 - width),
                             frame.area.top() - 4 - (row + 1) * label_row_height, width, label_row_height);
            if (box.left() < area.left() || !take(taken, box)) continue;
            draw_text(painter, qt(one->text), box.center(), {0.5, 0.5});
            painter.drawLine(QLineF(x, frame.area.top() - 3, x, frame.area.top() + 2));
            break;
        }
    }
}

}  // namespace isoscope
