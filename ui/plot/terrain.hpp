// A figure's grid as ground in the unit cube, seen from a camera with parallel rays.
#pragma once

#include <QRectF>

#include "core/figure/figure.hpp"

namespace isoscope {

/// u runs along the x axis, v along y, and w up; each from 0 to 1.
struct Spot {
    double u = 0;
    double v = 0;
    double w = 0;
};

class Terrain {
public:
    /// The figure must outlive this. At zoom 1 the cube fills `area`.
    Terrain(const Figure& figure, const QRectF& area);

    QPointF project(Spot spot) const { return centre_ + along_u_ * spot.u + along_v_ * spot.v + along_w_ * spot.w; }
    /// Towards the eye, for a step of 1 over the ground.
    Spot eye() const { return eye_; }

    /// The ranges of the x, y and z axes, in values.
    const std::array<Span, 3>& ranges() const { return ranges_; }
    /// How far along axis 0, 1 or 2 a value lies.
    double fraction(std::size_t axis, double value) const;

    Spot node(std::size_t i, std::size_t j) const { return {us_[i], vs_[j], ws_[j * us_.size() + i]}; }
    Spot at(GridPlace place) const;
    GridPlace place_of(double u, double v) const;
    /// Its w is NaN where there is no ground.
    Spot ground(double u, double v) const;

    /// Whether other ground stands between a spot on the ground and the eye.
    bool is_hidden(Spot spot) const;
    /// The nearest ground that is drawn at a point.
    std::optional<Spot> hit(QPointF point) const;

private:
    const Figure& figure_;
    std::array<Span, 3> ranges_;
    std::vector<double> us_, vs_, ws_;
    QPointF centre_, along_u_, along_v_, along_w_;
    Spot eye_;
};

}  // namespace isoscope
