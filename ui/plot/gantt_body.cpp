// A row for each thing that can be busy, with a bar for each thing that it does.
#include <algorithm>

#include "ui/plot/marks.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

class GanttBody : public Body {
public:
    void draw(Canvas& canvas, const QRect& area, const Figure& figure, const Theme& theme) override {
        const Gantt& gantt = figure.gantt;
        const auto rows = static_cast<double>(gantt.rows.size());
        Span time{0, 0};
        for (const Gantt::Bar& bar : gantt.bars) time.include(bar.end);
        const QFont font = product_font(std::clamp(qRound((area.height() - 46) / rows), 7, 12));
        double label_width = 0;
        for (const std::string& row : gantt.rows)
            label_width = std::max(label_width, text_box(font, qt(row), {}, {}).width());
        label_width = std::min(label_width, 0.3 * area.width());
        frame_ = {QRectF(area).adjusted(label_width + 8, 4, -22, -42), figure.x.range(time), {rows - 0.5, -0.5}};

        QPainter& painter = canvas.painter();
        draw_scale(painter, frame_, figure.x, frame_.x, theme);
        painter.setFont(font);
        const auto stride = static_cast<std::size_t>(std::ceil(6 * rows / frame_.area.height()));
        for (std::size_t row = 0; row < gantt.rows.size(); row += stride)
            draw_text(painter, QFontMetricsF(font).elidedText(qt(gantt.rows[row]), Qt::ElideMiddle, label_width + 1),
                      {frame_.area.left() - 6, frame_.place(0, static_cast<double>(row)).y()}, {1, 0.5});
        for (const Gantt::Bar& bar : gantt.bars) {
            if (figure.shows(bar.role.name)) draw_bar(painter, bar, theme);
        }
    }

    std::optional<Probe> probe(const Figure& figure, QPointF at) const override {
        for (const Gantt::Bar& bar : figure.gantt.bars) {
            if (figure.shows(bar.role.name) && box_of(bar).contains(at))
                return Probe{.at = box_of(bar).center(),
                             .text = figure.gantt.rows[bar.row] + ": " + bar.note + "\n" + figure.x.format(bar.start) +
                                     " to " + figure.x.format(bar.end)};
        }
        return std::nullopt;
    }

    std::optional<Frame> frame() const override { return frame_; }

private:
    QRectF box_of(const Gantt::Bar& bar) const {
        const auto middle = static_cast<double>(bar.row);
        return QRectF(frame_.place(bar.start, middle - (bar.lane == 2 ? 0 : 0.42)),
                      frame_.place(bar.end, middle + (bar.lane == 1 ? 0 : 0.42)))
            .intersected(frame_.area);
    }

    void draw_bar(QPainter& painter, const Gantt::Bar& bar, const Theme& theme) const {
        const QRectF box = box_of(bar);
        if (box.isEmpty()) return;
        const QColor colour = theme.trace(bar.role.colour);
        painter.fillRect(box.width() > 3 ? box.adjusted(0.3, 0, -0.3, 0) : box, colour);
        if (box.height() < 9 || box.width() < 9 ||
            text_box(painter.font(), qt(bar.label), {}, {}).width() > box.width() - 3)
            return;
        painter.setPen(qGray(colour.rgb()) < 128 ? Qt::white : Qt::black);
        draw_text(painter, qt(bar.label), box.center(), {0.5, 0.5});
    }

    Frame frame_;
};

}  // namespace

std::unique_ptr<Body> make_gantt_body() {
    return std::make_unique<GanttBody>();
}

}  // namespace isoscope
