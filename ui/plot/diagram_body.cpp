// Nodes and links.
#include <QPainterPath>

#include "ui/plot/marks.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

using Link = Diagram::Link;

QPointF unit(QPointF vector) {
    return vector / std::max(std::hypot(vector.x(), vector.y()), 1e-9);
}

class DiagramBody : public Body {
public:
    void draw(Canvas& canvas, const QRect& area, const Figure& figure, const Theme& theme) override {
        place_nodes(figure.diagram, area);
        QPainter& painter = canvas.painter();
        for (const Link& link : figure.diagram.links) {
            if (figure.shows(link.role.name)) draw_link(painter, link, theme);
        }
        const QFont font = product_font(std::clamp(qRound(radius_), 8, 12));
        painter.setFont(font);
        for (std::size_t i = 0; i < places_.size(); ++i) {
            const Diagram::Node& node = figure.diagram.nodes[i];
            const bool is_marked = node.role.colour >= 0 && figure.shows(node.role.name);
            painter.setPen(QPen(is_marked ? theme.trace(node.role.colour) : theme.muted, is_marked ? 2.2 : 1));
            painter.setBrush(is_marked ? blend(theme.paper, theme.trace(node.role.colour), 0.3) : theme.paper);
            painter.drawEllipse(places_[i], radius_, radius_);
            if (radius_ < 6) continue;
            painter.setPen(theme.ink);
            const QString name = QFontMetricsF(font).elidedText(qt(node.name), Qt::ElideMiddle, 7 * radius_);
            const bool fits = text_box(font, name, {}, {}).width() < 1.9 * radius_;
            draw_text(painter, name, places_[i] + QPointF(0, fits ? 0 : radius_ + 1), {0.5, fits ? 0.5 : 0});
        }
    }

    std::optional<Probe> probe(const Figure& figure, QPointF at) const override {
        const Diagram& diagram = figure.diagram;
        for (std::size_t i = 0; i < places_.size(); ++i) {
            const Diagram::Node& node = diagram.nodes[i];
            if (QLineF(at, places_[i]).length() <= radius_ + 2)
                return Probe{.at = places_[i], .text = node.note.empty() ? node.name : node.note};
        }
        for (auto link = diagram.links.rbegin(); link != diagram.links.rend(); ++link) {
            const QPointF middle = (places_[link->from] + places_[link->to]) / 2;
            if (!link->note.empty() && QLineF(at, middle).length() < 12) return Probe{.at = middle, .text = link->note};
        }
        return std::nullopt;
    }

private:
    void place_nodes(const Diagram& diagram, const QRectF& area) {
        constexpr double margin = 30;
        Span x;
        Span y;
        for (const Diagram::Node& node : diagram.nodes) {
            x.include(node.x);
            y.include(node.y);
        }
        const double across = (area.width() - 2 * margin) / std::max(x.high - x.low, 1e-9);
        const double down = (area.height() - 2 * margin) / std::max(y.high - y.low, 1e-9);
        // Some stretching fills the page without spoiling the shape.
        const QPointF scale(std::min(across, 1.6 * down), -std::min(down, 1.6 * across));
        places_.clear();
        double nearest = INFINITY;
        for (const Diagram::Node& node : diagram.nodes) {
            const QPointF place = area.center() + QPointF(scale.x() * (node.x - (x.low + x.high) / 2),
                                                          scale.y() * (node.y - (y.low + y.high) / 2));
            for (const QPointF& other : places_) nearest = std::min(nearest, QLineF(place, other).length());
            places_.push_back(place);
        }
        radius_ = std::clamp(0.36 * nearest, 1.5, 14.0);
    }

    void draw_link(QPainter& painter, const Link& link, const Theme& theme) const {
        const QPointF from = places_[link.from];
        const QPointF to = places_[link.to];
        const QPointF along = to - from;
        const QPointF bend = (from + to) / 2 + (link.is_arc ? 0.16 : 0) * QPointF(along.y(), -along.x());
        const QColor colour =
            link.role.colour < 0 ? blend(theme.paper, theme.muted, 0.4) : theme.trace(link.role.colour);
        const double width = 1 + link.weight * std::min(4.0, radius_ / 3);
        const double head = std::min(4 + 1.6 * width, radius_);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        const auto end_at = [&](QPointF node, bool has_head) {
            const QPointF out = unit(bend - node);
            const QPointF tip = node + radius_ * out;
            if (!has_head) return tip;
            const QPointF side = 0.5 * head * QPointF(out.y(), -out.x());
            painter.drawConvexPolygon(QPolygonF({tip, tip + head * out + side, tip + head * out - side}));
            return tip + 0.8 * head * out;
        };
        QPainterPath path(end_at(from, link.heads == Link::Heads::both));
        path.quadTo(bend, end_at(to, link.heads != Link::Heads::none));
        painter.strokePath(path, QPen(colour, width, Qt::SolidLine, Qt::FlatCap));
    }

    std::vector<QPointF> places_;
    double radius_ = 0;
};

}  // namespace

std::unique_ptr<Body> make_diagram_body() {
    return std::make_unique<DiagramBody>();
}

}  // namespace isoscope
