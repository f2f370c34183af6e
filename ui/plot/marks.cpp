#include "ui/plot/marks.hpp"

#include <algorithm>
#include <numbers>

#include "ui/symbols.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

void draw_label(QPainter& painter, const PlacedContour& placed, const QRectF& bounds, std::vector<QRectF>& taken) {
    const QString text = qt(placed.contour->label);
    painter.setFont(product_font(11, placed.contour->emphasised));
    for (const double part : {0.5, 0.7, 0.3, 0.85, 0.15, 0.6, 0.4, 0.95, 0.05}) {
        const QPointF at = placed.lines[static_cast<qsizetype>(part * placed.lines.size())].center();
        const QRectF box = text_box(painter.font(), text, at, {0.5, 0.5}).adjusted(-3, 0, 3, 0);
        if (!bounds.contains(box) ||
            std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
            continue;
        taken.push_back(box.adjusted(-2, -2, 2, 2));
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(255, 255, 255, 230));
        painter.drawRoundedRect(box, 3, 3);
        painter.setPen(Qt::black);
        draw_text(painter, text, at, {0.5, 0.5});
        return;
    }
}

}  // namespace

void draw_point(QPainter& painter, QPointF at, int shape, const QColor& colour, Origin origin, const Theme& theme) {
    struct Polygon {
        int corners;
        double radius;
        double turns;
    };
    constexpr std::array<Polygon, 5> polygons{{{0, 3.2, 0}, {4, 4, 0.125}, {3, 4.4, 0}, {4, 4.2, 0}, {3, 4.4, 0.5}}};
    const Polygon& polygon = polygons.at(std::max(shape, 0) % polygons.size());
    painter.setPen(QPen(colour, 1));
    painter.setBrush(origin == Origin::measured ? colour : theme.paper);
    if (polygon.corners == 0) return painter.drawEllipse(at, polygon.radius, polygon.radius);
    QPolygonF outline;
    for (int corner = 0; corner < polygon.corners; ++corner) {
        const double angle = 2 * std::numbers::pi * (polygon.turns + static_cast<double>(corner) / polygon.corners);
        outline << at + polygon.radius * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.drawConvexPolygon(outline);
}

void draw_marker(QPainter& painter, QPointF at, const QColor& fill) {
    painter.setPen(Qt::NoPen);
    for (const auto& [radius, colour] : {std::pair{4.3, QColor(Qt::white)}, {3.5, Qt::black}, {2.5, fill}}) {
        painter.setBrush(colour);
        painter.drawEllipse(at, radius, radius);
    }
}

void draw_cursor(QPainter& painter, QPointF at) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(Qt::white, 4.5), QPen(QColor(0xD5, 0x2E, 0), 2.2)}) {
        painter.setPen(pen);
        painter.drawEllipse(at, 6.5, 6.5);
    }
}

void add_hatching(QList<QLineF>& lines, const QRectF& area) {
    constexpr int spacing = 9;
    for (int line = qCeil((area.left() + area.top()) / spacing); line * spacing < area.right() + area.bottom();
         ++line) {
        const double sum = line * spacing;
        const double from = std::max(area.left(), sum - area.bottom());
        const double to = std::min(area.right(), sum - area.top());
        if (from < to) lines << QLineF(from, sum - from, to, sum - to);
    }
}

void draw_scale(QPainter& painter, const Frame& frame, const Axis& axis, Span range, const Theme& theme) {
    const QRectF& box = frame.area;
    painter.setFont(product_font());
    painter.setPen(theme.ink);
    draw_text(painter, qt(axis.label), {box.center().x(), box.bottom() + 24}, {0.5, 0});
    painter.setFont(product_font(12));
    for (const Tick& tick : axis.ticks(range, qRound(box.width() / 70))) {
        const double x = frame.place(axis.position(tick.value), 0).x();
        painter.setPen(theme.grid);
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()));
        painter.setPen(theme.muted);
        draw_text(painter, qt(tick.text), {x, box.bottom() + 4}, {0.5, 0});
    }
    painter.setPen(theme.ink);
}

QPen hatching_pen() {
    return {QColor(255, 255, 255, 170), 1, Qt::SolidLine, Qt::FlatCap};
}

void draw_contours(QPainter& painter, const std::vector<PlacedContour>& contours, const QRectF& bounds) {
    for (const PlacedContour& placed : contours) {
        // Dark on light, to show at both ends of the colour scale.
        const double width = placed.contour->emphasised ? 2 : 1;
        painter.setPen(QPen(QColor(0xF0F0F0), width + 1, Qt::SolidLine, Qt::FlatCap));
        if (placed.contour->emphasised) painter.drawLines(placed.lines);
        painter.setPen(
            QPen(placed.contour->emphasised ? QColor(0xD52E00) : QColor(0x101010), width, Qt::SolidLine, Qt::FlatCap));
        painter.drawLines(placed.lines);
    }
    std::vector<QRectF> taken;
    for (const PlacedContour& placed : contours) {
        if (!placed.lines.empty()) draw_label(painter, placed, bounds, taken);
    }
}

QRectF text_box(const QFont& font, const QString& text, QPointF at, QPointF anchor) {
    const QFontMetricsF metrics(font);
    const QSizeF size(metrics.horizontalAdvance(text), metrics.height());
    return {at - QPointF(anchor.x() * size.width(), anchor.y() * size.height()), size};
}

void draw_text(QPainter& painter, const QString& text, QPointF at, QPointF anchor) {
    const QRectF box = text_box(painter.font(), text, at, anchor);
    if (has_subscripts(text)) return TextBlock(text, painter.font(), 1e4).draw(painter, box.topLeft());
    painter.drawText(QPointF(box.left(), box.top() + QFontMetricsF(painter.font()).ascent()), text);
}

}  // namespace isoscope
