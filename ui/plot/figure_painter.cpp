#include "ui/plot/figure_painter.hpp"

#include "ui/plot/marks.hpp"
#include "ui/symbols.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

using Glyph = LegendEntry::Glyph;
constexpr double glyph_width = 24;
constexpr double row_height = 17;

double wrapped_height(const QFont& font, const QString& text, double width) {
    return text.isEmpty() ? 0 : QFontMetricsF(font).boundingRect({0, 0, width, 1e4}, Qt::TextWordWrap, text).height();
}

void draw_glyph(QPainter& painter, const LegendEntry& entry, bool on_grid, QPointF at, const Theme& theme) {
    const QColor colour = entry.colour < 0 ? theme.muted : theme.trace(entry.colour);
    const QRectF box(at - QPointF(8, 5), QSizeF(16, 10));
    if (entry.glyph == Glyph::box) return painter.fillRect(box, colour);
    if (entry.glyph == Glyph::band) return painter.fillRect(box, blend(theme.paper, colour, 0.25));
    if (entry.glyph == Glyph::hatch) {
        painter.fillRect(box, ramp(0.4));
        QList<QLineF> lines;
        add_hatching(lines, box);
        painter.setPen(hatching_pen());
        return painter.drawLines(lines);
    }
    if (entry.glyph == Glyph::cursor && on_grid) return draw_cursor(painter, at);
    if (entry.glyph == Glyph::cursor || entry.glyph == Glyph::target_contour) {
        const bool is_upright = entry.glyph == Glyph::cursor;
        const QPointF reach = is_upright ? QPointF(0, 7) : QPointF(10, 0);
        painter.setPen(QPen(QColor(0xD52E00), is_upright ? 1 : 2));
        return painter.drawLine(at - reach, at + reach);
    }
    if (entry.glyph == Glyph::blank) {
        painter.setPen(QPen(theme.muted, 1));
        painter.setBrush(Qt::NoBrush);
        return painter.drawRect(box);
    }
    if (entry.glyph != Glyph::points) {
        const auto style = entry.glyph == Glyph::dashes      ? Qt::DashLine
                           : entry.glyph == Glyph::dots      ? Qt::DotLine
                           : entry.glyph == Glyph::dash_dots ? Qt::DashDotLine
                                                             : Qt::SolidLine;
        painter.setPen(QPen(colour, 1.6, style, Qt::FlatCap));
        painter.drawLine(at - QPointF(10, 0), at + QPointF(10, 0));
    }
    if (entry.glyph != Glyph::points && entry.glyph != Glyph::joined) return;
    if (on_grid) return draw_marker(painter, at, ramp(0.6));
    draw_point(painter, at, entry.colour, colour, entry.origin, theme);
}

}  // namespace

Body& FigurePainter::body_for(Figure::Kind kind) {
    using Kind = Figure::Kind;
    const auto make = kind == Kind::curves                         ? make_curves_body
                      : kind == Kind::diagram                      ? make_diagram_body
                      : kind == Kind::gantt                        ? make_gantt_body
                      : kind == Kind::surface                      ? make_surface_body
                      : kind == Kind::map || kind == Kind::regions ? make_map_body
                                                                   : make_bars_body;
    auto& body = bodies_[make];
    if (!body) body = make();
    return *body;
}

QRectF FigurePainter::place_legend(const Figure& figure, const std::vector<LegendEntry>& entries, const QRectF& room) {
    const QFont font = product_font(12);
    const QFontMetricsF metrics(font);
    // Lays the entries out in rows of that width, or one to a row. Returns their height.
    const auto lay_out = [&](double width, bool is_column) {
        legend_.clear();
        QPointF next;
        double height = 0;
        std::size_t row_start = 0;
        const auto end_row = [&] {
            for (; row_start < legend_.size(); ++row_start)
                legend_[row_start].box.translate(is_column ? 0 : (width - next.x() + 12) / 2, 0);
            next = {0, next.y() + std::exchange(height, 0)};
        };
        for (const LegendEntry& entry : entries) {
            const QString text = qt(figure.shown_name(entry.name));
            const double wanted = glyph_width + metrics.horizontalAdvance(text);
            const bool wraps = wanted > width;
            const QSizeF size(std::min(wanted, width),
                              wraps ? TextBlock(text, font, width - glyph_width).height() + 2 : row_height);
            if (next.x() > 0 && (is_column || next.x() + size.width() > width)) end_row();
            legend_.push_back({entry, text, {next, size}, wraps});
            next.rx() += size.width() + 12;
            height = std::max(height, size.height());
        }
        end_row();
        return next.y();
    };
    const auto move_to = [&](QPointF corner) {
        for (PlacedEntry& placed : legend_) placed.box.translate(corner);
    };
    // Under a low, wide figure, the rows would leave it no height.
    if (room.width() > 2 * room.height() && lay_out(room.width(), false) > 0.22 * room.height()) {
        if (const double height = lay_out(0.42 * room.width(), true); height <= room.height()) {
            const double width =
                std::ranges::max(legend_, {}, [](const PlacedEntry& one) { return one.box.width(); }).box.width();
            move_to({room.right() - width, room.top() + (room.height() - height) / 2});
            return room.adjusted(0, 0, -width - 4, 0);
        }
    }
    const double height = lay_out(room.width(), false);
    move_to({room.left(), room.bottom() - height});
    return room.adjusted(0, 0, 0, -height - 2);
}

void FigurePainter::draw_legend(QPainter& painter, const Figure& figure, const Theme& theme) const {
    painter.setFont(product_font(12));
    for (const auto& [entry, text, box, wraps] : legend_) {
        const double middle = box.top() + row_height / 2;
        painter.setOpacity(figure.shows(entry.name) ? 1 : 0.3);
        draw_glyph(painter, entry, !figure.grid.cells.empty(), {box.left() + 10, middle}, theme);
        painter.setPen(theme.ink);
        if (wraps) {
            TextBlock(text, painter.font(), box.width() - glyph_width)
                .draw(painter, box.topLeft() + QPointF(glyph_width, 1));
        } else {
            draw_text(painter, text, {box.left() + glyph_width, middle}, {0, 0.5});
        }
    }
    painter.setOpacity(1);
}

void FigurePainter::draw(Canvas& canvas, QSizeF size, const Figure& figure, const Theme& theme, Parts parts) {
    QPainter& painter = canvas.painter();
    const QRectF page({}, size);
    const QRectF room = page.adjusted(8, 6, -8, -6);
    const QString title = (parts.short_title ? qt(figure.title).section(" — ", 0, 0) : qt(figure.title)).trimmed();
    const QString caption = parts.caption && figure.why_empty.empty()
                                ? qt(parts.whole_caption ? figure.caption : figure.short_caption())
                                : QString();
    const QFont title_font = product_font(parts.short_title ? 13 : 14, true);
    const TextBlock caption_block(caption, product_font(11), room.width());
    const double top = room.top() + wrapped_height(title_font, title, room.width()) + 2;
    const double caption_top = room.bottom() - caption_block.height();
    auto entries = legend(figure, canvas.medium() == Canvas::Medium::screen);
    if (!parts.hidden_entries)
        std::erase_if(entries, [&](const LegendEntry& entry) { return !figure.shows(entry.name); });
    const QRect area =
        place_legend(figure, entries,
                     {QPointF(room.left(), top), QPointF(room.right(), caption_top - (caption.isEmpty() ? 0 : 6))})
            .toRect();

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(page, theme.paper);
    const bool has_room = area.width() >= 140 && area.height() >= 80;
    body_ = figure.why_empty.empty() && has_room ? &body_for(figure.kind) : nullptr;
    if (body_ != nullptr) {
        painter.save();
        body_->draw(canvas, area, figure, theme);
        painter.restore();
        // A zoomed surface reaches beyond its area.
        if (figure.camera.zoom > 1) {
            painter.fillRect(QRectF(0, 0, size.width(), top), theme.paper);
            painter.fillRect(QRectF(QPointF(0, area.bottom() + 2), page.bottomRight()), theme.paper);
            painter.fillRect(QRectF(QPointF(area.right() + 2, 0), page.bottomRight()), theme.paper);
        }
        draw_legend(painter, figure, theme);
        painter.setPen(theme.muted);
        caption_block.draw(painter, {room.left(), caption_top});
    } else {
        legend_.clear();
        painter.setFont(product_font());
        painter.setPen(theme.muted);
        const double margin = std::max(0.0, room.width() - 420) / 2;
        painter.drawText(room.adjusted(margin, 0, -margin, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         figure.why_empty.empty() ? "There is no room to draw this figure." : qt(figure.why_empty));
    }
    painter.setFont(title_font);
    painter.setPen(theme.ink);
    painter.drawText(room, Qt::TextWordWrap, title);
    painter.restore();
}

std::optional<Probe> FigurePainter::probe(const Figure& figure, QPointF at) const {
    return body_ != nullptr ? body_->probe(figure, at) : std::nullopt;
}

std::optional<std::string> FigurePainter::legend_entry_at(QPointF at) const {
    for (const PlacedEntry& placed : legend_) {
        if (placed.entry.can_hide && placed.box.contains(at)) return placed.entry.name;
    }
    return std::nullopt;
}

}  // namespace isoscope
