// Names on a chart of curves. One that would cover something else is left out.
#pragma once

#include <QPainter>

#include "ui/plot/body.hpp"

namespace isoscope {

/// Each point's tag, beside it.
void draw_tags(QPainter& painter, const Figure& figure, const Frame& frame, const Theme& theme);

/// What the figure's configurations need above its frame. A small chart has no room for them.
int height_of_configurations(const Figure& figure, const QRect& area);
/// In rows, each above its p.
void draw_configurations(QPainter& painter, const Figure& figure, const Frame& frame, const QRect& area,
                         const Theme& theme);

}  // namespace isoscope
