// Draws a whole figure: title, body, legend and caption. The window and every exported file go through this.
#pragma once

#include <map>

#include "ui/plot/body.hpp"

namespace isoscope {

class FigurePainter {
public:
    struct Parts {
        bool caption = true;
        /// The title up to its subject, for a page that names the subject already.
        bool short_title = false;
        /// Entries of the legend that are switched off, faintly, so that they can be switched on again.
        bool hidden_entries = true;
        bool whole_caption = false;
    };

    /// In units in which plain text is `base_font_pixels` high.
    void draw(Canvas& canvas, QSizeF size, const Figure& figure, const Theme& theme, Parts parts);

    /// These describe the last drawing, which was of `figure`.
    std::optional<Probe> probe(const Figure& figure, QPointF at) const;
    std::optional<Frame> frame() const { return body_ != nullptr ? body_->frame() : std::nullopt; }
    bool drew_body() const { return body_ != nullptr; }
    /// The entry of the legend that a click there would switch.
    std::optional<std::string> legend_entry_at(QPointF at) const;

private:
    struct PlacedEntry {
        LegendEntry entry;
        QString text;
        QRectF box;
        bool wraps = false;
    };

    /// Returns the room that is left.
    QRectF place_legend(const Figure& figure, const std::vector<LegendEntry>& entries, const QRectF& room);
    void draw_legend(QPainter& painter, const Figure& figure, const Theme& theme) const;
    Body& body_for(Figure::Kind kind);

    std::map<std::unique_ptr<Body> (*)(), std::unique_ptr<Body>> bodies_;
    Body* body_ = nullptr;
    std::vector<PlacedEntry> legend_;
};

}  // namespace isoscope
