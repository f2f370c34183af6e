// Lines with confidence bands, and points with confidence bars.
#include <algorithm>

#include "core/figure/read_out.hpp"
#include "ui/plot/curve_labels.hpp"
#include "ui/plot/flat_plot.hpp"
#include "ui/plot/marks.hpp"

namespace isoscope {
namespace {

using Style = Trace::Style;

/// NaN, which is a gap, for what a logarithmic axis cannot show.
double position(const Axis& axis, double value) {
    const double where = axis.position(value);
    return std::isfinite(where) ? where : NAN;
}

bool has_points(const Trace& trace) {
    return trace.style == Style::points || trace.style == Style::joined;
}

std::pair<Span, Span> data_spans(const Figure& figure) {
    Span x;
    Span y;
    for (const Trace& trace : figure.traces) {
        if (!figure.shows(trace)) continue;
        for (const Datum& datum : trace.data) {
            if (std::isnan(position(figure.y, datum.y.value))) continue;
            x.include(datum.x);
            y.include(datum.y.value);
            for (const double end : {datum.y.low, datum.y.high}) {
                if (trace.style != Style::line && !std::isnan(position(figure.y, end))) y.include(end);
            }
        }
    }
    return {x, y};
}

class CurvesBody : public Body {
public:
    void draw(Canvas& canvas, const QRect& area, const Figure& figure, const Theme& theme) override {
        const auto [x, y] = data_spans(figure);
        const QRect chart = area.adjusted(0, height_of_configurations(figure, area), 0, 0);
        plot_.begin(chart.size(), figure, figure.x.range(x, 0.025), figure.y.range(y, 0.04), theme);
        for (const Trace& trace : figure.traces) {
            if (figure.shows(trace) && trace.style != Style::points) add_lines(figure, trace, theme);
        }
        plot_.finish(canvas, chart, [&](QPainter& painter) {
            for (const Trace& trace : figure.traces) {
                if (figure.shows(trace) && trace.style != Style::guide) draw_points(painter, figure, trace, theme);
            }
            draw_tags(painter, figure, plot_.frame(), theme);
            if (canvas.medium() != Canvas::Medium::screen || !figure.cursor_x) return;
            const QRectF& box = plot_.frame().area;
            const double at = place(figure, *figure.cursor_x, 1).x();
            painter.setPen(QPen(QColor(0xD5, 0x2E, 0, 150), 1));
            if (at >= box.left() && at <= box.right()) painter.drawLine(QLineF(at, box.top(), at, box.bottom()));
        });
        draw_configurations(canvas.painter(), figure, plot_.frame(), area, theme);
    }

    std::optional<Probe> probe(const Figure& figure, QPointF at) const override {
        std::optional<Probe> nearest;
        double least = INFINITY;
        for (const Trace& trace : figure.traces) {
            if (!figure.shows(trace) || trace.style == Style::guide) continue;
            for (const Datum& datum : trace.data) {
                const QPointF drawn = place(figure, datum.x, datum.y.value);
                // A real run wins over the line that passes through it.
                const double distance = QLineF(at, drawn).length() - (has_points(trace) ? 6 : 0);
                if (!(distance < least) || !plot_.frame().area.contains(drawn)) continue;
                least = distance;
                nearest = {.at = drawn, .x = datum.x, .text = read_out(figure, trace, datum)};
            }
        }
        return plot_.frame().area.contains(at) ? nearest : std::nullopt;
    }

    std::optional<Frame> frame() const override { return plot_.frame(); }

private:
    QPointF place(const Figure& figure, double x, double y) const {
        return plot_.frame().place(position(figure.x, x), position(figure.y, y));
    }

    QCPGraph* add_graph(const Figure& figure, const Trace& trace, const QPen& pen,
                        const std::function<double(std::size_t)>& value) {
        QVector<QCPGraphData> data;
        for (std::size_t i = 0; i < trace.data.size(); ++i)
            data.push_back({position(figure.x, trace.data[i].x), position(figure.y, value(i))});
        QCPGraph* graph = plot_.addGraph();
        graph->data()->set(data, true);
        graph->setAdaptiveSampling(false);
        graph->setPen(pen);
        return graph;
    }

    void add_lines(const Figure& figure, const Trace& trace, const Theme& theme) {
        const auto& data = trace.data;
        const bool is_guide = trace.style == Style::guide;
        QColor colour = is_guide ? theme.muted : theme.trace(trace.colour);
        const double width = trace.style == Style::line ? 1.8 : 1.1;
        const auto style = is_guide ? Qt::DotLine : figure.stands_apart(trace) ? Qt::DashDotLine : Qt::SolidLine;
        add_graph(figure, trace, QPen(colour, width, style),
                  [&](auto i) { return data[i].y.is_tentative() ? NAN : data[i].y.value; });
        if (std::ranges::any_of(data, [](const Datum& datum) { return datum.y.is_tentative(); })) {
            const auto beyond = [&](std::size_t i) { return i < data.size() && data[i].y.is_tentative(); };
            add_graph(figure, trace, QPen(colour, width, Qt::DashLine, Qt::FlatCap),
                      [&](auto i) { return beyond(i - 1) || beyond(i) || beyond(i + 1) ? data[i].y.value : NAN; });
        }
        const auto has_band = [](const Datum& datum) { return datum.y.low < datum.y.high; };
        if (has_points(trace) || std::ranges::none_of(data, has_band)) return;

        // An end that the axis cannot place, such as an open one, lies at the frame.
        const auto edge = [&](double Estimate::*end, double frame_position) {
            return add_graph(figure, trace, Qt::NoPen, [&](auto i) -> double {
                if (!has_band(data[i])) return NAN;
                const double value = data[i].y.*end;
                return std::isnan(position(figure.y, value)) ? figure.y.value_at(frame_position) : value;
            });
        };
        QCPGraph* band = edge(&Estimate::low, plot_.frame().y.low);
        colour.setAlpha(36);
        band->setBrush(colour);
        band->setChannelFillGraph(edge(&Estimate::high, plot_.frame().y.high));
    }

    void draw_points(QPainter& painter, const Figure& figure, const Trace& trace, const Theme& theme) const {
        const QRectF box = plot_.frame().area.adjusted(-1, -1, 1, 1);
        const QColor colour = theme.trace(trace.colour);
        const auto exists = [&](std::size_t i) { return i < trace.data.size() && trace.data[i].y.exists(); };
        for (std::size_t i = 0; i < trace.data.size(); ++i) {
            const Datum& datum = trace.data[i];
            const QPointF at = place(figure, datum.x, datum.y.value);
            if (std::isnan(at.y()) || !box.contains(at)) continue;
            if (!has_points(trace)) {
                // A line of one value would not show.
                if (!exists(i - 1) && !exists(i + 1)) {
                    painter.setPen(QPen(colour, 1.8));
                    painter.drawLine(at - QPointF(5, 0), at + QPointF(5, 0));
                }
                continue;
            }
            if (datum.y.low < datum.y.high) {
                const double top = std::fmax(place(figure, datum.x, datum.y.high).y(), box.top());
                const double bottom = std::fmin(place(figure, datum.x, datum.y.low).y(), box.bottom());
                painter.setPen(QPen(colour, 1));
                painter.drawLines({QLineF(at.x(), top, at.x(), bottom), QLineF(at.x() - 3, top, at.x() + 3, top),
                                   QLineF(at.x() - 3, bottom, at.x() + 3, bottom)});
            }
            draw_point(painter, at, trace.colour, colour, datum.y.origin, theme);
        }
    }

    FlatPlot plot_;
};

}  // namespace

std::unique_ptr<Body> make_curves_body() {
    return std::make_unique<CurvesBody>();
}

}  // namespace isoscope
