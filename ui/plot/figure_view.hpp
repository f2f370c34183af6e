// A figure on the screen, and what the pointer does to it.
#pragma once

#include <QPixmap>
#include <QWidget>

#include "core/figure/view_options.hpp"
#include "ui/plot/figure_painter.hpp"

namespace isoscope {

class FigureView : public QWidget {
    Q_OBJECT

public:
    explicit FigureView(FigurePainter::Parts parts = {}, QWidget* parent = nullptr);

    void set_figure(Figure figure);
    const Figure& figure() const { return figure_; }
    const FigurePainter& painter() const { return painter_; }
    /// What is under the pointer.
    const std::optional<Probe>& probe() const { return probe_; }
    /// Outlines it, as the one of several that commands apply to.
    void set_current(bool current);

signals:
    /// View options of this figure that the pointer changed.
    void edited(const isoscope::ViewEdits& options);
    void picked(double x, double y);
    void pressed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Drag {
        QPointF from;
        Camera camera;
        std::optional<Frame> frame;
        bool moved = false;
    };

    void redraw();
    void point_at(std::optional<Probe> probe);
    void click(QPointF at);
    /// In axis positions.
    void zoom_to(Span x, Span y);
    void announce_viewpoint();

    FigurePainter::Parts parts_;
    Figure figure_;
    FigurePainter painter_;
    /// The pointer's marks are drawn over this, so moving it costs no new drawing.
    QPixmap picture_;
    bool is_stale_ = true;
    bool is_current_ = false;
    std::optional<Drag> drag_;
    std::optional<Probe> probe_;
};

/// The options that undo every turn and zoom.
ViewEdits home_viewpoint();

}  // namespace isoscope
