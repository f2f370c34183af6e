// A 3-D surface, painted from back to front, so that it needs no OpenGL and exports as vectors. Lines go on afterwards,
// wherever the eye can see them.
#include <algorithm>
#include <functional>

#include "core/figure/read_out.hpp"
#include "ui/plot/surface_axes.hpp"

namespace isoscope {
namespace {

Spot mix(Spot a, Spot b, double part) {
    return {a.u + part * (b.u - a.u), a.v + part * (b.v - a.v), a.w + part * (b.w - a.w)};
}

/// The k-th of `count` things, counted from the end that is further from the eye.
std::size_t from_afar(std::size_t k, std::size_t count, double eye) {
    return eye > 0 ? k : count - 1 - k;
}

class Ground {
public:
    Ground(Canvas& canvas, const Figure& figure, const Terrain& terrain, const Theme& theme)
        : painter_(canvas.painter()),
          smooth_(canvas.medium() != Canvas::Medium::screen),
          grid_(figure.grid),
          terrain_(terrain) {
        for (std::size_t k = 0; k < shades; ++k) {
            const QColor colour = ramp(static_cast<double>(k) / (shades - 1));
            brushes_[k] = colour;
            brushes_[shades + k] = blend(colour, theme.paper, 0.3);
        }
    }

    void draw() {
        painter_.save();
        painter_.setRenderHint(QPainter::Antialiasing, smooth_);
        painter_.setPen(Qt::NoPen);
        const std::size_t columns = grid_.x.size() - 1;
        const std::size_t rows = grid_.y.size() - 1;
        for (std::size_t row = 0; row < rows; ++row) {
            for (std::size_t column = 0; column < columns; ++column)
                draw_cell(from_afar(column, columns, terrain_.eye().u), from_afar(row, rows, terrain_.eye().v));
        }
        painter_.restore();
    }

private:
    static constexpr std::size_t shades = 128;

    void draw_cell(std::size_t i, std::size_t j) {
        const std::array corners{terrain_.node(i, j), terrain_.node(i + 1, j), terrain_.node(i + 1, j + 1),
                                 terrain_.node(i, j + 1)};
        const bool faded = grid_.at(i, j).is_tentative() || grid_.at(i + 1, j).is_tentative() ||
                           grid_.at(i, j + 1).is_tentative() || grid_.at(i + 1, j + 1).is_tentative();
        if (std::ranges::any_of(corners, [](Spot corner) { return std::isnan(corner.w); })) return fill(corners, faded);

        // A wide or steep cell is cut up, so that its colour follows its height.
        const auto cuts = [&](double width, double rise) {
            return static_cast<std::size_t>(std::max(
                {1.0, std::round((smooth_ ? 50 : 36) * width), std::round((smooth_ ? 40 : 16) * std::abs(rise))}));
        };
        const std::size_t across = cuts(corners[1].u - corners[0].u, corners[1].w - corners[0].w);
        const std::size_t along = cuts(corners[3].v - corners[0].v, corners[3].w - corners[0].w);
        const auto spot = [&](std::size_t a, std::size_t b) {
            const double part = static_cast<double>(a) / across;
            return mix(mix(corners[0], corners[1], part), mix(corners[3], corners[2], part), 1.0 * b / along);
        };
        for (std::size_t row = 0; row < along; ++row) {
            for (std::size_t column = 0; column < across; ++column) {
                const std::size_t a = from_afar(column, across, terrain_.eye().u);
                const std::size_t b = from_afar(row, along, terrain_.eye().v);
                fill({spot(a, b), spot(a + 1, b), spot(a + 1, b + 1), spot(a, b + 1)}, faded);
            }
        }
    }

    void fill(const std::array<Spot, 4>& corners, bool faded) {
        std::array<QPointF, 4> outline;
        int count = 0;
        double height = 0;
        for (const Spot& corner : corners) {
            if (std::isnan(corner.w)) continue;
            outline.at(count++) = terrain_.project(corner);
            height += corner.w;
        }
        if (count < 3) return;
        const auto shade = static_cast<std::size_t>(std::clamp(height / count, 0.0, 1.0) * (shades - 1));
        const QBrush& brush = brushes_.at(shade + (faded ? shades : 0));
        painter_.setBrush(brush);
        // Smooth edges would leave seams between the tiles.
        if (smooth_) painter_.setPen(QPen(brush, 0.6, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
        painter_.drawConvexPolygon(outline.data(), count);
    }

    QPainter& painter_;
    bool smooth_;
    const Grid& grid_;
    const Terrain& terrain_;
    std::array<QBrush, 2 * shades> brushes_;
};

/// Lays a straight line over the ground, and keeps the parts that are `wanted` and can be seen.
void drape(QList<QLineF>& lines, const Terrain& terrain, Spot from, Spot to, int pieces,
           const std::function<bool(Spot)>& wanted = {}) {
    Spot last = terrain.ground(from.u, from.v);
    for (int k = 1; k <= pieces; ++k) {
        const Spot over = mix(from, to, static_cast<double>(k) / pieces);
        const Spot next = terrain.ground(over.u, over.v);
        const Spot middle = mix(last, next, 0.5);
        if (!std::isnan(middle.w) && (!wanted || wanted(middle)) && !terrain.is_hidden(middle))
            lines << QLineF(terrain.project(last), terrain.project(next));
        last = next;
    }
}

void draw_mesh(QPainter& painter, const Figure& figure, const Terrain& terrain) {
    QList<QLineF> mesh;
    const auto& ranges = terrain.ranges();
    for (const Tick& tick : figure.x.ticks(ranges[0], 8))
        drape(mesh, terrain, {terrain.fraction(0, tick.value), 0}, {terrain.fraction(0, tick.value), 1}, 40);
    for (const Tick& tick : figure.y.ticks(ranges[1], 10))
        drape(mesh, terrain, {0, terrain.fraction(1, tick.value)}, {1, terrain.fraction(1, tick.value)}, 48);
    painter.setPen(QPen(QColor(0, 0, 0, 45), 1, Qt::SolidLine, Qt::FlatCap));
    painter.drawLines(mesh);

    if (std::ranges::none_of(figure.grid.cells, &Estimate::is_tentative)) return;
    const auto is_extrapolated = [&](Spot spot) {
        const GridPlace place = terrain.place_of(spot.u, spot.v);
        return figure.grid.at(std::lround(place.i), std::lround(place.j)).is_tentative();
    };
    QList<QLineF> hatching;
    constexpr int strokes = 24;
    for (int k = 1 - strokes; k < strokes; ++k) {
        const double shift = static_cast<double>(k) / strokes;
        drape(hatching, terrain, {std::max(shift, 0.0), std::max(-shift, 0.0)},
              {std::min(1 + shift, 1.0), std::min(1 - shift, 1.0)}, 2 * (strokes - std::abs(k)), is_extrapolated);
    }
    painter.setPen(hatching_pen());
    painter.drawLines(hatching);
}

std::vector<PlacedContour> contours(const Figure& figure, const Terrain& terrain) {
    std::vector<PlacedContour> placed;
    for (const Contour& contour : figure.contours) {
        auto& lines = placed.emplace_back(PlacedContour{&contour}).lines;
        for (const Contour::Segment& segment : contour.segments) {
            Spot from = terrain.at(segment.from);
            Spot to = terrain.at(segment.to);
            from.w = to.w = terrain.fraction(2, contour.level);
            const int pieces = qCeil(30 * std::hypot(to.u - from.u, to.v - from.v));
            for (int k = 0; k < pieces; ++k) {
                if (terrain.is_hidden(mix(from, to, (k + 0.5) / pieces))) continue;
                lines << QLineF(terrain.project(mix(from, to, 1.0 * k / pieces)),
                                terrain.project(mix(from, to, (k + 1.0) / pieces)));
            }
        }
    }
    return placed;
}

Spot spot_of(const Terrain& terrain, const Marker& marker) {
    return {terrain.fraction(0, marker.x), terrain.fraction(1, marker.y), terrain.fraction(2, marker.z.value)};
}

/// Each run stands at its own height, with a stem to the model's surface.
void draw_markers(QPainter& painter, const Figure& figure, const Terrain& terrain) {
    for (const Marker& marker : figure.markers) {
        const Spot spot = spot_of(terrain, marker);
        const Spot foot = terrain.ground(spot.u, spot.v);
        painter.setOpacity(!std::isnan(foot.w) && terrain.is_hidden(foot) ? 0.25 : 1);
        painter.setPen(QPen(Qt::gray, 1));
        if (std::abs(foot.w - spot.w) > 1e-3) painter.drawLine(terrain.project(spot), terrain.project(foot));
        draw_marker(painter, terrain.project(spot), ramp(spot.w));
    }
    painter.setOpacity(1);
}

class SurfaceBody : public Body {
public:
    void draw(Canvas& canvas, const QRect& area, const Figure& figure, const Theme& theme) override {
        cube_area_ = figure.y.marks.empty() ? area.adjusted(56, 4, -20, -26) : area.adjusted(66, 4, -40, -34);
        const Terrain terrain(figure, cube_area_);
        QPainter& painter = canvas.painter();
        draw_walls(painter, figure, terrain, theme);
        Ground(canvas, figure, terrain, theme).draw();
        draw_mesh(painter, figure, terrain);
        draw_axis_labels(painter, figure, terrain, area, theme);
        if (figure.shows_markers()) draw_markers(painter, figure, terrain);
        if (figure.shows("contours")) draw_contours(painter, contours(figure, terrain), area);

        if (canvas.medium() != Canvas::Medium::screen || !figure.cursor_x || !figure.cursor_y) return;
        const Spot chosen =
            terrain.ground(terrain.fraction(0, *figure.cursor_x), terrain.fraction(1, *figure.cursor_y));
        if (!std::isnan(chosen.w)) draw_cursor(painter, terrain.project(chosen));
    }

    std::optional<Probe> probe(const Figure& figure, QPointF at) const override {
        const Terrain terrain(figure, cube_area_);
        for (const Marker& marker : figure.markers) {
            const QPointF drawn = terrain.project(spot_of(terrain, marker));
            if (figure.shows_markers() && QLineF(at, drawn).length() < 6)
                return Probe{drawn, marker.x, marker.y, read_out(figure, marker)};
        }
        const auto spot = terrain.hit(at);
        if (!spot) return std::nullopt;
        const GridPlace place = terrain.place_of(spot->u, spot->v);
        const auto i = std::lround(place.i);
        const auto j = std::lround(place.j);
        const Spot node = figure.grid.at(i, j).exists() ? terrain.node(i, j) : *spot;
        return Probe{terrain.project(node), figure.grid.x[i], figure.grid.y[j], read_out(figure, i, j)};
    }

private:
    QRectF cube_area_;
};

}  // namespace

std::unique_ptr<Body> make_surface_body() {
    return std::make_unique<SurfaceBody>();
}

}  // namespace isoscope
