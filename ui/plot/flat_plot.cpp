#include "ui/plot/flat_plot.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

void dress(QCPAxis& drawn, const Axis& axis, Span range, double length, double tick_room, const Theme& theme) {
    drawn.setRange(axis.position(range.low), axis.position(range.high));
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    double last = -INFINITY;
    for (const Tick& tick : axis.ticks(range, static_cast<int>(length / tick_room))) {
        // Configurations can be close together; a label that would touch its neighbour is left out.
        const double where = std::clamp(axis.position(tick.value), drawn.range().lower,
                                        drawn.range().upper - 1e-9 * drawn.range().size());
        const bool has_room = (where - last) / drawn.range().size() * length >= base_font_pixels;
        ticker->addTick(where, has_room ? qt(tick.text) : QString());
        if (has_room) last = where;
    }
    drawn.setTicker(ticker);
    int pixels = base_font_pixels;
    while (pixels > 10 && QFontMetrics(product_font(pixels)).horizontalAdvance(qt(axis.label)) > length + 15) --pixels;
    drawn.setLabelFont(product_font(pixels));
    drawn.setLabel(QFontMetrics(drawn.labelFont()).elidedText(qt(axis.label), Qt::ElideRight, qRound(length) + 20));
    drawn.setLabelColor(theme.ink);
    drawn.setTickLabelColor(theme.muted);
    drawn.setBasePen(QPen(theme.muted, 1));
    drawn.setTickPen(QPen(theme.muted, 1));
    drawn.grid()->setPen(QPen(theme.grid, 1));
}

}  // namespace

Canvas::Canvas(QPaintDevice& device, Medium medium) : painter_(std::make_unique<QCPPainter>()), medium_(medium) {
    if (!painter_->begin(&device)) throw RunError("the picture is too large to draw");
    painter_->setMode(QCPPainter::pmVectorized, medium != Medium::screen);
    painter_->setMode(QCPPainter::pmNonCosmetic, medium != Medium::screen);
}

Canvas::~Canvas() = default;

QPainter& Canvas::painter() {
    return *painter_;
}

class FlatPlot::Overlay : public QCPLayerable {
public:
    explicit Overlay(QCustomPlot* plot) : QCPLayerable(plot, "main") {
        plot->addLayer("extra", plot->layer("main"));
        setLayer("extra");
    }

    std::function<void(QPainter&)> paint;

private:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(true); }
    void draw(QCPPainter* painter) override {
        if (paint) paint(*painter);
    }
};

FlatPlot::FlatPlot() : overlay_(new Overlay(this)) {
    setBackground(Qt::NoBrush);
    setAutoAddPlottableToLegend(false);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setTickLabelFont(product_font(12));
        axis->setSubTicks(false);
        axis->setTickLength(0, 4);
        axis->setTickLabelPadding(3);
        axis->setLabelPadding(4);
        axis->setPadding(1);
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    axisRect()->setMinimumMargins({0, 11, 16, 0});
}

void FlatPlot::begin(const QSize& size, const Figure& figure, Span x, Span y, const Theme& theme) {
    clearPlottables();
    dress(*xAxis, figure.x, x, size.width() - 70, 62, theme);
    dress(*yAxis, figure.y, y, size.height() - 50, 32, theme);
    frame_ = {{}, {xAxis->range().lower, xAxis->range().upper}, {yAxis->range().lower, yAxis->range().upper}};
    paper_ = theme.paper;
}

void FlatPlot::finish(Canvas& canvas, const QRect& area, const std::function<void(QPainter&)>& extra) {
    overlay_->paint = [&](QPainter& painter) {
        const QRect inner = axisRect()->rect();
        frame_.area = QRectF(inner).translated(area.topLeft() - QPoint(0, 1));
        painter.save();
        painter.translate(-area.topLeft());
        extra(painter);
        painter.restore();
    };
    QCPPainter& painter = canvas.plot_painter();
    painter.save();
    painter.translate(area.topLeft());
    // Qt's SVG has no clipping, so there a mat of paper covers what a zoom leaves outside the axes.
    if (painter.paintEngine()->type() == QPaintEngine::SVG) {
        overlay_->paint = [this, area, inside = overlay_->paint](QPainter& on) {
            inside(on);
            QPainterPath mat;
            mat.addRect(QRectF(QPointF(), area.size()).adjusted(-1e4, -1e4, 1e4, 1e4));
            mat.addRect(QRectF(axisRect()->rect()).adjusted(-5, -5, 5, 5));
            on.fillPath(mat, paper_);
        };
    }
    toPainter(&painter, area.width(), area.height());
    painter.restore();
    overlay_->paint = {};
}

}  // namespace isoscope
