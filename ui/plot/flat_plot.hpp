// QCustomPlot as a painter of two flat axes. It is never shown: the window and every file get the same drawing.
// Its axes are linear in Axis::position, so the figure's own scales and ticks apply.
#pragma once

#include <functional>

#include <qcustomplot.h>

#include "ui/plot/body.hpp"

namespace isoscope {

class FlatPlot : public QCustomPlot {
public:
    FlatPlot();

    /// Forgets the last figure. The ranges are in values.
    void begin(const QSize& size, const Figure& figure, Span x, Span y, const Theme& theme);
    /// `extra` draws over the plottables and under the axes, in the canvas's coordinates.
    void finish(Canvas& canvas, const QRect& area, const std::function<void(QPainter&)>& extra);

    const Frame& frame() const { return frame_; }

private:
    class Overlay;

    Overlay* overlay_;
    Frame frame_;
    QColor paper_;
};

}  // namespace isoscope
