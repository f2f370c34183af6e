// A heat map with contours, or a map of regions.
#include "core/figure/read_out.hpp"
#include "ui/plot/flat_plot.hpp"
#include "ui/plot/marks.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

class MapBody : public Body {
public:
    MapBody() {
        for (int stop = 0; stop <= 10; ++stop) gradient_.setColorStopAt(stop / 10.0, ramp(stop / 10.0));
        gradient_.setNanHandling(QCPColorGradient::nhTransparent);
    }

    void draw(Canvas& canvas, const QRect& area, const Figure& figure, const Theme& theme) override {
        const Grid& grid = figure.grid;
        const bool is_heat = figure.kind == Figure::Kind::map;
        Span values = grid.values();
        for (const Marker& marker : figure.markers) values.include(marker.z.value);
        values = figure.z.range(values);
        z_ = {figure.z.position(values.low), figure.z.position(values.high)};
        const auto ticks = figure.z.ticks(values, area.height() / 45);
        int scale_width = 0;
        for (const Tick& tick : is_heat ? ticks : std::vector<Tick>{})
            scale_width = std::max(scale_width, 38 + QFontMetrics(product_font(12)).horizontalAdvance(qt(tick.text)));

        const QRect map_area = area.adjusted(0, 0, -scale_width, 0);
        plot_.begin(map_area.size(), figure, figure.x.range({grid.x.front(), grid.x.back()}),
                    figure.y.range({grid.y.front(), grid.y.back()}), theme);
        if (is_heat) add_colours(figure, canvas.medium() == Canvas::Medium::screen ? area.size() / 3 : area.size());
        plot_.finish(canvas, map_area, [&](QPainter& painter) {
            draw_nodes(painter, figure, theme);
            draw_markers(painter, figure);
            if (figure.shows("contours")) draw_contours(painter, contours(figure), plot_.frame().area);
            if (canvas.medium() != Canvas::Medium::screen || !figure.cursor_x || !figure.cursor_y) return;
            if (const QPointF at = place(figure, *figure.cursor_x, *figure.cursor_y); is_inside(at))
                draw_cursor(painter, at);
        });
        if (is_heat) draw_scale(canvas.painter(), figure, ticks, area.right(), theme);
    }

    std::optional<Probe> probe(const Figure& figure, QPointF at) const override {
        for (const Marker& marker : figure.markers) {
            const QPointF drawn = place(figure, marker.x, marker.y);
            if (figure.shows_markers() && QLineF(at, drawn).length() < 6)
                return Probe{drawn, marker.x, marker.y, read_out(figure, marker)};
        }
        if (!is_inside(at)) return std::nullopt;
        const Grid& grid = figure.grid;
        const QPointF where = plot_.frame().positions(at);
        const auto i = std::lround(grid_coordinate(grid.x, figure.x, figure.x.value_at(where.x())));
        const auto j = std::lround(grid_coordinate(grid.y, figure.y, figure.y.value_at(where.y())));
        return Probe{place(figure, grid.x[i], grid.y[j]), grid.x[i], grid.y[j], read_out(figure, i, j)};
    }

    std::optional<Frame> frame() const override { return plot_.frame(); }

private:
    bool is_inside(QPointF at) const { return plot_.frame().area.adjusted(-1, -1, 1, 1).contains(at); }

    QPointF place(const Figure& figure, double x, double y) const {
        return plot_.frame().place(figure.x.position(x), figure.y.position(y));
    }

    QPointF place(const Figure& figure, GridPlace at) const {
        return place(figure, axis_value(figure.grid.x, figure.x, at.i), axis_value(figure.grid.y, figure.y, at.j));
    }

    /// The library's cells are evenly spaced and the grid's are not, so the grid is sampled afresh.
    void add_colours(const Figure& figure, QSize cells) {
        const auto coordinates = [&](const std::vector<double>& nodes, const Axis& axis, Span span, int count) {
            std::vector<double> result;
            for (int k = 0; k < count; ++k) {
                const double value = axis.value_at(std::lerp(span.low, span.high, k / (count - 1.0)));
                const bool covered = value >= nodes.front() * (1 - 1e-9) && value <= nodes.back() * (1 + 1e-9);
                const double at = grid_coordinate(nodes, axis, value);
                result.push_back(figure.grid.is_discrete ? std::round(at) : covered ? at : NAN);
            }
            return result;
        };
        const auto is = coordinates(figure.grid.x, figure.x, plot_.frame().x, cells.width());
        const auto js = coordinates(figure.grid.y, figure.y, plot_.frame().y, cells.height());
        const auto levels = heights(figure.grid, figure.z);

        auto* map = new QCPColorMap(plot_.xAxis, plot_.yAxis);
        map->data()->setSize(cells.width(), cells.height());
        map->data()->setRange(plot_.xAxis->range(), plot_.yAxis->range());
        for (int row = 0; row < cells.height(); ++row) {
            for (int column = 0; column < cells.width(); ++column) {
                const GridPlace at{is[column], js[row]};
                map->data()->setCell(column, row, std::isnan(at.i + at.j) ? NAN : sample(figure.grid, levels, at));
            }
        }
        map->setGradient(gradient_);
        map->setDataRange({z_.low, z_.high});
        map->setTightBoundary(true);
    }

    /// Regions and hatching. Each node owns the ground half way to its neighbours.
    void draw_nodes(QPainter& painter, const Figure& figure, const Theme& theme) const {
        const Grid& grid = figure.grid;
        const bool has_regions = !figure.regions.empty();
        const auto look = [&](std::size_t i, std::size_t j) {
            const Estimate& cell = grid.at(i, j);
            return std::pair(has_regions && cell.exists() ? static_cast<int>(cell.value) : -1, cell.is_tentative());
        };
        QList<QLineF> hatching;
        for (std::size_t j = 0; j < grid.y.size(); ++j) {
            for (std::size_t first = 0, end = 0; first < grid.x.size(); first = end) {
                while (end < grid.x.size() && look(end, j) == look(first, j)) ++end;
                const auto [region, extrapolated] = look(first, j);
                const QRectF box = QRectF(place(figure, {std::max(first - 0.5, 0.0), j + 0.5}),
                                          place(figure, {end - 0.5, std::max(j - 0.5, 0.0)})) &
                                   plot_.frame().area;
                if (box.isEmpty()) continue;
                if (extrapolated) add_hatching(hatching, box);
                // The overlap hides seams.
                if (region >= 0) painter.fillRect(box.adjusted(-0.4, -0.4, 0.4, 0.4), theme.trace(region));
            }
        }
        painter.setPen(hatching_pen());
        painter.drawLines(hatching);
    }

    void draw_markers(QPainter& painter, const Figure& figure) const {
        if (!figure.shows_markers()) return;
        for (const Marker& marker : figure.markers) {
            if (const QPointF at = place(figure, marker.x, marker.y); is_inside(at))
                draw_marker(painter, at, ramp((figure.z.position(marker.z.value) - z_.low) / (z_.high - z_.low)));
        }
    }

    std::vector<PlacedContour> contours(const Figure& figure) const {
        std::vector<PlacedContour> placed;
        for (const Contour& contour : figure.contours) {
            auto& lines = placed.emplace_back(PlacedContour{&contour}).lines;
            for (const Contour::Segment& segment : contour.segments) {
                // In pieces, so that a zoom cuts it near the frame and a label can sit anywhere along it.
                const QLineF whole(place(figure, segment.from), place(figure, segment.to));
                const int pieces = std::min(qCeil(whole.length() / 12), 200);
                for (int k = 0; k < pieces; ++k) {
                    const QLineF piece(whole.pointAt(1.0 * k / pieces), whole.pointAt((k + 1.0) / pieces));
                    if (is_inside(piece.p1()) && is_inside(piece.p2())) lines << piece;
                }
            }
        }
        return placed;
    }

    void draw_scale(QPainter& painter, const Figure& figure, const std::vector<Tick>& ticks, double right,
                    const Theme& theme) const {
        const QRectF& map = plot_.frame().area;
        const Frame bar{{map.right() + 14, map.top(), 11, map.height()}, {0, 1}, z_};
        QLinearGradient colours(bar.area.bottomLeft(), bar.area.topLeft());
        for (int stop = 0; stop <= 10; ++stop) colours.setColorAt(stop / 10.0, ramp(stop / 10.0));
        painter.fillRect(bar.area, colours);
        painter.setFont(product_font(12));
        painter.setPen(theme.muted);
        for (const Tick& tick : ticks) {
            const QPointF at = bar.place(1, figure.z.position(tick.value));
            painter.drawLine(at, at + QPointF(3, 0));
            draw_text(painter, qt(tick.text), at + QPointF(6, 0), {0, 0.5});
        }
        painter.save();
        painter.translate(right, map.center().y());
        painter.rotate(-90);
        painter.setFont(product_font());
        painter.setPen(theme.ink);
        draw_text(painter, qt(figure.z.label), {}, {0.5, 1});
        painter.restore();
    }

    FlatPlot plot_;
    QCPColorGradient gradient_;
    Span z_;
};

}  // namespace

std::unique_ptr<Body> make_map_body() {
    return std::make_unique<MapBody>();
}

}  // namespace isoscope
