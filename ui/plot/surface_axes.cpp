#include "ui/plot/surface_axes.hpp"

#include <algorithm>

#include "ui/text.hpp"

namespace isoscope {
namespace {

const Axis& axis_of(const Figure& figure, std::size_t axis) {
    return *std::array{&figure.x, &figure.y, &figure.z}.at(axis);
}

Spot with(Spot spot, std::size_t axis, double fraction) {
    *std::array{&spot.u, &spot.v, &spot.w}.at(axis) = fraction;
    return spot;
}

QLineF edge(const Terrain& terrain, Spot through, std::size_t axis) {
    return {terrain.project(with(through, axis, 0)), terrain.project(with(through, axis, 1))};
}

std::vector<Tick> ticks_of(const Figure& figure, const Terrain& terrain, std::size_t axis) {
    const double length = edge(terrain, {}, axis).length();
    return axis_of(figure, axis)
        .ticks(terrain.ranges().at(axis), std::clamp(qRound(length / (axis == 2 ? 26 : 40)), 3, 8));
}

Spot near_corner(const Terrain& terrain) {
    return {terrain.eye().u > 0 ? 1.0 : 0.0, terrain.eye().v > 0 ? 1.0 : 0.0, 0};
}

class Labeller {
public:
    Labeller(QPainter& painter, const Figure& figure, const Terrain& terrain, const QRectF& bounds, const Theme& theme)
        : painter_(painter), figure_(figure), terrain_(terrain), bounds_(bounds), theme_(theme) {}

    void label(std::size_t axis, Spot through) {
        const QLineF line = edge(terrain_, through, axis);
        if (line.length() < 25) return;
        const QLineF normal = line.normalVector().unitVector();
        QPointF out(normal.dx(), normal.dy());
        if (QPointF::dotProduct(out, line.center() - terrain_.project({0.5, 0.5, 0.5})) < 0) out = -out;
        // Text hangs from the corner or side that is nearest to the edge.
        const QPointF anchor(std::clamp(0.5 - 2 * out.x(), 0.0, 1.0), std::clamp(0.5 - out.y() / 2, 0.0, 1.0));

        painter_.setPen(QPen(theme_.muted, 1));
        painter_.drawLine(line);
        painter_.setFont(product_font(11));
        double reach = 0;
        for (const Tick& tick : ticks_of(figure_, terrain_, axis)) {
            const QPointF at = line.pointAt(terrain_.fraction(axis, tick.value));
            painter_.drawLine(at, at + 4 * out);
            const QRectF box = text_box(painter_.font(), qt(tick.text), at + 6 * out, anchor);
            if ((figure_.camera.zoom <= 1 && box.left() < bounds_.left() - 6) ||
                std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(box); }))
                continue;
            taken_.push_back(box.adjusted(-2, 2, 2, -2));
            draw_text(painter_, qt(tick.text), at + 6 * out, anchor);
            for (const QPointF corner : {box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()})
                reach = std::max(reach, QPointF::dotProduct(corner - at, out));
        }
        draw_title(qt(axis_of(figure_, axis).label), line, line.center() + (reach + 9) * out);
    }

private:
    void draw_title(const QString& text, const QLineF& line, QPointF at) {
        painter_.save();
        painter_.setFont(product_font(12));
        painter_.setPen(theme_.ink);
        QTransform turn;
        turn.rotateRadians(line.dx() == 0 ? -M_PI_2 : std::atan(line.dy() / line.dx()));
        const QRectF box = turn.mapRect(text_box(painter_.font(), text, {}, {0.5, 0.5})).translated(at);
        if (figure_.camera.zoom <= 1) {
            // A title that hangs too low slides up along its edge, so that it stays clear of the ticks.
            const double rise = std::min(bounds_.bottom() - box.bottom(), 0.0);
            const bool slopes = std::abs(line.dy()) > 0.15 * std::abs(line.dx());
            at += QPointF(std::clamp(slopes ? rise * line.dx() / line.dy() : 0, bounds_.left() - box.left(),
                                     std::max(bounds_.right() - box.right(), bounds_.left() - box.left())),
                          rise);
        }
        painter_.translate(at);
        painter_.setTransform(turn, true);
        draw_text(painter_, text, {}, {0.5, 0.5});
        painter_.restore();
    }

    QPainter& painter_;
    const Figure& figure_;
    const Terrain& terrain_;
    QRectF bounds_;
    const Theme& theme_;
    std::vector<QRectF> taken_;
};

}  // namespace

void draw_walls(QPainter& painter, const Figure& figure, const Terrain& terrain, const Theme& theme) {
    const Spot near = near_corner(terrain);
    const Spot far{1 - near.u, 1 - near.v, 0};
    QList<QLineF> lines;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::vector<double> fractions{0, 1};
        for (const Tick& tick : ticks_of(figure, terrain, axis))
            fractions.push_back(terrain.fraction(axis, tick.value));
        for (const double fraction : fractions) {
            for (const std::size_t other : {(axis + 1) % 3, (axis + 2) % 3})
                lines << edge(terrain, with(far, axis, fraction), other);
        }
    }
    painter.setPen(QPen(blend(theme.grid, theme.muted, 0.15), 1));
    painter.drawLines(lines);
}

void draw_axis_labels(QPainter& painter, const Figure& figure, const Terrain& terrain, const QRectF& bounds,
                      const Theme& theme) {
    const Spot near = near_corner(terrain);
    const Spot first{1 - near.u, near.v, 0};
    const Spot second{near.u, 1 - near.v, 0};
    Labeller labeller(painter, figure, terrain, bounds, theme);
    labeller.label(2, terrain.project(first).x() < terrain.project(second).x() ? first : second);
    labeller.label(1, near);
    labeller.label(0, near);
}

}  // namespace isoscope
