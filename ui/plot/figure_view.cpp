#include "ui/plot/figure_view.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <QApplication>
#include <QMouseEvent>

#include "core/base/text.hpp"
#include "core/figure/view_options.hpp"
#include "ui/plot/marks.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

double within_limits(const ViewOption& option, double value) {
    return std::clamp(value, option.limits.low, option.limits.high);
}

std::string range_text(const Axis& axis) {
    return axis.zoom ? fmt::format("{:.9g}:{:.9g}", axis.zoom->low, axis.zoom->high) : "";
}

}  // namespace

ViewEdits home_viewpoint() {
    return {{option::azimuth, ""},
            {option::elevation, ""},
            {option::zoom, ""},
            {option::x_range, ""},
            {option::y_range, ""}};
}

FigureView::FigureView(FigurePainter::Parts parts, QWidget* parent) : QWidget(parent), parts_(parts) {
    figure_.why_empty = " ";
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(240, 160);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FigureView::set_figure(Figure figure) {
    // A live run must not pull the figure out of the user's hand.
    if (drag_ && drag_->moved && figure.name == figure_.name) {
        figure.camera = figure_.camera;
        figure.x.zoom = figure_.x.zoom;
        figure.y.zoom = figure_.y.zoom;
    }
    figure_ = std::move(figure);
    setAccessibleName(qt(figure_.title));
    redraw();
}

void FigureView::set_current(bool current) {
    is_current_ = current;
    update();
}

void FigureView::redraw() {
    is_stale_ = true;
    point_at(std::nullopt);
    update();
}

void FigureView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) redraw();
}

void FigureView::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::of(palette());
    if (const QSize pixels = size() * devicePixelRatioF(); picture_.size() != pixels) {
        picture_ = QPixmap(pixels);
        picture_.setDevicePixelRatio(devicePixelRatioF());
        is_stale_ = true;
    }
    if (std::exchange(is_stale_, false)) {
        Canvas canvas(picture_, Canvas::Medium::screen);
        painter_.draw(canvas, size(), figure_, theme, parts_);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, picture_);
    painter.setPen(is_current_ ? theme.accent : theme.grid);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    if (!probe_) return;

    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(theme.paper, 3.5), QPen(theme.ink, 1.5)}) {
        painter.setPen(pen);
        painter.drawEllipse(probe_->at, 5.5, 5.5);
    }
    painter.setFont(product_font(12));
    const QString text = qt(probe_->text);
    QRectF box = painter.boundingRect(QRectF(0, 0, std::min(width() - 24, 340), 1e3), Qt::TextWordWrap, text);
    const bool below = probe_->at.y() < box.height() + 24;
    box.moveTo(std::clamp(probe_->at.x() - box.width() / 2, 8.0, std::max(8.0, width() - box.width() - 8)),
               probe_->at.y() + (below ? 28 : -box.height() - 16));
    painter.setPen(theme.muted);
    painter.setBrush(theme.paper);
    painter.drawRoundedRect(box.adjusted(-5, -3, 5, 3), 4, 4);
    painter.setPen(theme.ink);
    painter.drawText(box.adjusted(0, 0, 1, 0), Qt::TextWordWrap, text);
}

void FigureView::point_at(std::optional<Probe> probe) {
    if (probe.has_value() == probe_.has_value() && (!probe || probe->text == probe_->text)) return;
    probe_ = std::move(probe);
    update();
}

void FigureView::mousePressEvent(QMouseEvent* event) {
    emit pressed();
    if (event->button() == Qt::LeftButton) drag_ = {event->position(), figure_.camera, painter_.frame()};
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF at = event->position();
    if (!drag_) {
        if (is_stale_) return;
        const bool on_legend = painter_.legend_entry_at(at).has_value();
        setCursor(on_legend ? Qt::PointingHandCursor : Qt::ArrowCursor);
        return point_at(on_legend ? std::nullopt : painter_.probe(figure_, at));
    }
    const QPointF moved = at - drag_->from;
    drag_->moved |= moved.manhattanLength() > 4;
    if (!drag_->moved) return;
    if (const auto& frame = drag_->frame) {
        const QPointF shift = frame->positions(drag_->from) - frame->positions(at);
        zoom_to({frame->x.low + shift.x(), frame->x.high + shift.x()},
                {frame->y.low + shift.y(), frame->y.high + shift.y()});
    } else if (figure_.kind == Figure::Kind::surface) {
        figure_.camera.azimuth = std::round(std::remainder(drag_->camera.azimuth - 0.5 * moved.x(), 360));
        figure_.camera.elevation =
            within_limits(option::elevation, std::round(drag_->camera.elevation + 0.4 * moved.y()));
        redraw();
    }
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
    const auto drag = std::exchange(drag_, std::nullopt);
    if (drag) drag->moved ? announce_viewpoint() : click(event->position());
}

void FigureView::click(QPointF at) {
    if (is_stale_) repaint();
    if (const auto entry = painter_.legend_entry_at(at)) {
        if (figure_.hidden.erase(*entry) == 0) figure_.hidden.insert(*entry);
        redraw();
        emit edited({{option::hide, join({figure_.hidden.begin(), figure_.hidden.end()}, "\n")}});
    } else if (const auto probe = painter_.probe(figure_, at); probe && !std::isnan(probe->x)) {
        emit picked(probe->x, probe->y);
    }
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
    painter_.legend_entry_at(event->position()) ? click(event->position()) : emit edited(home_viewpoint());
}

void FigureView::wheelEvent(QWheelEvent* event) {
    const double factor = std::pow(1.2, event->angleDelta().y() / 120.0);
    if (is_stale_) repaint();
    if (const auto frame = painter_.frame()) {
        const QPointF fixed = frame->positions(event->position());
        const auto scaled = [&](Span span, double about) {
            return Span{about + (span.low - about) / factor, about + (span.high - about) / factor};
        };
        zoom_to(scaled(frame->x, fixed.x()), scaled(frame->y, fixed.y()));
    } else if (figure_.kind == Figure::Kind::surface) {
        figure_.camera.zoom = within_limits(option::zoom, figure_.camera.zoom * factor);
        redraw();
    }
    announce_viewpoint();
}

void FigureView::leaveEvent(QEvent* /*event*/) {
    point_at(std::nullopt);
}

void FigureView::zoom_to(Span x, Span y) {
    for (const auto& [axis, span] : {std::pair{&figure_.x, x}, {&figure_.y, y}}) {
        const Span values{axis->value_at(span.low), axis->value_at(span.high)};
        const bool is_drawable = values.high - values.low > 1e-5 * std::abs(values.high) &&
                                 std::abs(span.low) + std::abs(span.high) < (axis->log ? 200 : 1e30);
        if (is_drawable) axis->zoom = values;
    }
    redraw();
}

void FigureView::announce_viewpoint() {
    if (figure_.kind != Figure::Kind::surface) {
        emit edited({{option::x_range, range_text(figure_.x)}, {option::y_range, range_text(figure_.y)}});
        return;
    }
    const Camera& camera = figure_.camera;
    emit edited({{option::azimuth, fmt::format("{:g}", camera.azimuth)},
                 {option::elevation, fmt::format("{:g}", camera.elevation)},
                 {option::zoom, fmt::format("{:.3g}", camera.zoom)}});
}

}  // namespace isoscope
