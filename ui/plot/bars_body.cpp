// Horizontal bars, side by side or stacked, through Qt Charts.
#include <algorithm>
#include <functional>

#include <QBarSet>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QHorizontalBarSeries>
#include <QHorizontalStackedBarSeries>
#include <QValueAxis>

#include "core/figure/read_out.hpp"
#include "ui/plot/marks.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

constexpr double bar_width = 0.8;

/// Lengths are in Axis::position from the axis's low end: on the library's own log axis one zero hides a whole series.
/// Its labels are markup and are cut short at will, so they are drawn here.
class BarsBody : public Body {
public:
    void draw(Canvas& canvas, const QRect& area, const Figure& figure, const Theme& theme) override {
        shown_.clear();
        Span values;
        for (std::size_t s = 0; s < figure.traces.size(); ++s) {
            if (!figure.shows(figure.traces[s])) continue;
            shown_.push_back(s);
            for (const Datum& datum : figure.traces[s].data) values.include(datum.y.value);
        }
        const bool stacked = figure.kind == Figure::Kind::stacked_bars;
        if (!stacked && !values.empty())
            values = figure.y.log ? Span{values.low / 3, values.high} : Span{0, values.high};
        const Span range = figure.y.range(values);
        const auto& rows = figure.traces.front().data;
        double label_width = 0;
        for (const Datum& row : rows)
            label_width = std::max(label_width, text_box(product_font(12), qt(row.label), {}, {}).width());
        label_width = std::min(label_width, 0.45 * area.width());
        frame_ = {QRectF(area).adjusted(label_width + 8, 4, stacked ? -12 : -56, -42),
                  {figure.y.position(range.low), figure.y.position(range.high)},
                  {rows.size() - 0.5, -0.5}};

        QPainter& painter = canvas.painter();
        draw_axes(painter, figure, range, label_width, theme);
        draw_bars(painter, figure, theme);
        painter.setFont(product_font(11));
        for_each_bar(figure, [&](const QRectF& bar, const Trace& trace, const Datum& datum) {
            const QString text = figure.y.column == "share" ? QString::number(100 * datum.y.value, 'f', 0) + "%"
                                                            : qt(figure.y.format(datum.y.value));
            if (bar.height() < 10 || (stacked && bar.width() < 56)) return;
            const bool on_dark = qGray(theme.trace(trace.colour).rgb()) < 128;
            painter.setPen(!stacked ? theme.muted : on_dark ? Qt::white : Qt::black);
            draw_text(painter, text, stacked ? bar.center() : QPointF(bar.right() + 4, bar.center().y()),
                      {stacked ? 0.5 : 0, 0.5});
        });
    }

    std::optional<Probe> probe(const Figure& figure, QPointF at) const override {
        std::optional<Probe> found;
        for_each_bar(figure, [&](const QRectF& bar, const Trace& trace, const Datum& datum) {
            if (bar.contains(at)) found = {.at = bar.center(), .text = read_out(figure, trace, datum)};
        });
        return found;
    }

private:
    double length(const Figure& figure, const Datum& datum) const {
        const double whole = frame_.x.high - frame_.x.low;
        return datum.y.exists() ? std::clamp(figure.y.position(datum.y.value) - frame_.x.low, 0.0, whole) : 0;
    }

    void for_each_bar(const Figure& figure,
                      const std::function<void(const QRectF&, const Trace&, const Datum&)>& visit) const {
        const bool stacked = figure.kind == Figure::Kind::stacked_bars;
        const double thickness = stacked ? bar_width : bar_width / shown_.size();
        for (std::size_t row = 0; row < figure.traces.front().data.size(); ++row) {
            double start = frame_.x.low;
            double top = row - bar_width / 2;
            for (const std::size_t s : shown_) {
                const Datum& datum = figure.traces[s].data[row];
                const double end = start + length(figure, datum);
                if (datum.y.exists())
                    visit({frame_.place(start, top), frame_.place(end, top + thickness)}, figure.traces[s], datum);
                if (stacked) start = end;
                if (!stacked) top += thickness;
            }
        }
    }

    void draw_axes(QPainter& painter, const Figure& figure, Span range, double label_width, const Theme& theme) const {
        const QRectF& box = frame_.area;
        draw_scale(painter, frame_, figure.y, range, theme);
        const auto& rows = figure.traces.front().data;
        const auto stride = static_cast<std::size_t>(std::ceil(12.0 * rows.size() / box.height()));
        for (const Datum& row : rows) {
            // Counted from the last, so that a GPU after many threads keeps its name.
            if ((rows.size() - 1 - static_cast<std::size_t>(row.x)) % stride != 0) continue;
            draw_text(painter,
                      QFontMetricsF(painter.font()).elidedText(qt(row.label), Qt::ElideMiddle, label_width + 1),
                      {box.left() - 8, frame_.place(0, row.x).y()}, {1, 0.5});
        }
    }

    void draw_bars(QPainter& painter, const Figure& figure, const Theme& theme) const {
        const bool stacked = figure.kind == Figure::Kind::stacked_bars;
        auto* bars =
            stacked ? static_cast<QAbstractBarSeries*>(new QHorizontalStackedBarSeries) : new QHorizontalBarSeries;
        bars->setBarWidth(bar_width);
        // The library counts rows, and the bars of a row, from the bottom.
        for (const std::size_t s : stacked ? shown_ : std::vector(shown_.rbegin(), shown_.rend())) {
            const Trace& trace = figure.traces[s];
            auto* set = new QBarSet({});
            for (auto datum = trace.data.rbegin(); datum != trace.data.rend(); ++datum)
                set->append(length(figure, *datum));
            set->setBrush(theme.trace(trace.colour));
            set->setPen(QPen(theme.paper, 0.5));
            bars->append(set);
        }
        QGraphicsScene scene;
        auto* chart = new QChart;
        scene.addItem(chart);
        chart->addSeries(bars);
        for (const auto& [side, span] : {std::pair{Qt::AlignBottom, Span{0, frame_.x.high - frame_.x.low}},
                                         {Qt::AlignLeft, Span{frame_.y.high, frame_.y.low}}}) {
            auto* axis = new QValueAxis;
            chart->addAxis(axis, side);
            bars->attachAxis(axis);
            axis->setRange(span.low, span.high);
            axis->hide();
        }
        chart->legend()->hide();
        chart->setBackgroundVisible(false);
        chart->setGeometry(frame_.area.adjusted(-100, -100, 100, 100));
        chart->setPlotArea({QPointF(100, 100), frame_.area.size()});
        chart->layout()->activate();
        scene.render(&painter, frame_.area, frame_.area);
    }

    Frame frame_;
    std::vector<std::size_t> shown_;
};

}  // namespace

std::unique_ptr<Body> make_bars_body() {
    return std::make_unique<BarsBody>();
}

}  // namespace isoscope
