#pragma once

#include "ui/plot/marks.hpp"
#include "ui/plot/terrain.hpp"

namespace isoscope {

/// The floor and the two far walls, with their grid lines.
void draw_walls(QPainter& painter, const Figure& figure, const Terrain& terrain, const Theme& theme);
/// Ticks and titles along the two near edges of the floor and the leftmost upright. Titles are kept inside `bounds`.
void draw_axis_labels(QPainter& painter, const Figure& figure, const Terrain& terrain, const QRectF& bounds,
                      const Theme& theme);

}  // namespace isoscope
