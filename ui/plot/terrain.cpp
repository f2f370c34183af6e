#include "ui/plot/terrain.hpp"

#include <algorithm>

#include <QtMath>

namespace isoscope {
namespace {

constexpr double cube_height = 0.7;

double coordinate(const std::vector<double>& nodes, double value) {
    const auto after = std::upper_bound(nodes.begin() + 1, nodes.end() - 1, value);
    return static_cast<double>(after - nodes.begin() - 1) + (value - after[-1]) / (after[0] - after[-1]);
}

double between(const std::vector<double>& nodes, double index) {
    const auto below = std::min(static_cast<std::size_t>(index), nodes.size() - 2);
    return nodes[below] + (index - static_cast<double>(below)) * (nodes[below + 1] - nodes[below]);
}

}  // namespace

Terrain::Terrain(const Figure& figure, const QRectF& area) : figure_(figure) {
    const Grid& grid = figure.grid;
    Span values = grid.values();
    for (const Marker& marker : figure.markers) values.include(marker.z.value);
    const auto reach = [](const Axis& axis, const std::vector<double>& nodes) {
        return Span{std::min(nodes.front(), axis.at_least.low), std::max(nodes.back(), axis.at_least.high)};
    };
    ranges_ = {{reach(figure.x, grid.x), reach(figure.y, grid.y), figure.z.range(values)}};
    for (const double x : grid.x) us_.push_back(fraction(0, x));
    for (const double y : grid.y) vs_.push_back(fraction(1, y));
    const Span z{figure.z.position(ranges_[2].low), figure.z.position(ranges_[2].high)};
    ws_ = heights(grid, figure.z);
    for (double& w : ws_) w = (w - z.low) / (z.high - z.low);

    const double turn = qDegreesToRadians(figure.camera.azimuth);
    const double tilt = qDegreesToRadians(std::clamp(figure.camera.elevation, 1.0, 89.0));
    const double sine = std::sin(turn);
    const double cosine = std::cos(turn);
    eye_ = {sine, -cosine, std::tan(tilt) / cube_height};
    // The scale allows for the cube's diagonal, so it does not change as the cube turns.
    const double tall = M_SQRT2 * std::sin(tilt) + cube_height * std::cos(tilt);
    const double down = area.height() / tall * figure.camera.zoom;
    const double across = std::min(area.width() / M_SQRT2 * figure.camera.zoom, 1.7 * down);
    const double scale = std::min(down, 1.3 * across);
    along_u_ = {across * cosine, scale * sine * std::sin(tilt)};
    along_v_ = {across * sine, -scale * cosine * std::sin(tilt)};
    along_w_ = {0, -scale * cube_height * std::cos(tilt)};
    centre_ = area.center() - (along_u_ + along_v_ + along_w_) / 2;
}

double Terrain::fraction(std::size_t axis, double value) const {
    const Axis& scale = *std::array{&figure_.x, &figure_.y, &figure_.z}.at(axis);
    const double low = scale.position(ranges_.at(axis).low);
    return (scale.position(value) - low) / (scale.position(ranges_.at(axis).high) - low);
}

Spot Terrain::at(GridPlace place) const {
    return {between(us_, place.i), between(vs_, place.j), sample(figure_.grid, ws_, place)};
}

GridPlace Terrain::place_of(double u, double v) const {
    return {coordinate(us_, u), coordinate(vs_, v)};
}

Spot Terrain::ground(double u, double v) const {
    const bool inside = u >= us_.front() && u <= us_.back() && v >= vs_.front() && v <= vs_.back();
    return {u, v, inside ? sample(figure_.grid, ws_, place_of(u, v)) : NAN};
}

bool Terrain::is_hidden(Spot spot) const {
    constexpr double step = 1.0 / 24;
    double clearance = NAN;
    for (int k = 1;; ++k) {
        const Spot ray{spot.u + k * step * eye_.u, spot.v + k * step * eye_.v, spot.w + k * step * eye_.w};
        if (ray.u < 0 || ray.u > 1 || ray.v < 0 || ray.v > 1) return false;
        const double next = ray.w - ground(ray.u, ray.v).w;
        if (next * clearance < 0) return true;
        if (ray.w > 1) return false;
        clearance = next;
    }
}

std::optional<Spot> Terrain::hit(QPointF point) const {
    // Where the ray meets the floor; from the lid it is followed down to there.
    const QPointF offset = point - centre_;
    const double determinant = along_u_.x() * along_v_.y() - along_u_.y() * along_v_.x();
    const double u = (offset.x() * along_v_.y() - offset.y() * along_v_.x()) / determinant;
    const double v = (along_u_.x() * offset.y() - along_u_.y() * offset.x()) / determinant;
    constexpr int steps = 4000;
    double clearance = NAN;
    for (int k = steps + 1; k >= -1; --k) {
        const double w = static_cast<double>(k) / steps;
        const Spot below = ground(u + w * eye_.u / eye_.w, v + w * eye_.v / eye_.w);
        if ((w - below.w) * clearance <= 0) return below;
        clearance = w - below.w;
    }
    return std::nullopt;
}

}  // namespace isoscope
