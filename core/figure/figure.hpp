// A chart as plain data. The window and every exported file are drawn from this, and from nothing else.
#pragma once

#include <optional>
#include <set>

#include "core/base/table.hpp"
#include "core/figure/axis.hpp"
#include "core/figure/diagram.hpp"
#include "core/figure/grid.hpp"

namespace isoscope {

/// How many colours tell series apart.
inline constexpr std::size_t palette_size = 8;

struct Datum {
    double x = 0;
    Estimate y;
    /// The configuration, or a bar's category.
    std::string label;
    /// Written beside a point, where there is room.
    std::string tag = {};
};

struct Trace {
    /// `joined` is points with a line through them. A `guide` is a reference, such as ideal speedup.
    enum class Style { line, points, joined, guide, bars };

    /// Traces with one name share a colour and an entry in the legend.
    std::string name;
    Style style = Style::line;
    int colour = 0;
    std::vector<Datum> data;
};

/// A real run, on a map or a surface.
struct Marker {
    double x = 0;
    double y = 0;
    Estimate z;
    std::string label;
};

struct Camera {
    /// In degrees.
    double azimuth = 0;
    double elevation = 0;
    double zoom = 1;
};

struct Figure {
    enum class Kind { curves, map, regions, surface, bars, stacked_bars, diagram, gantt };

    Kind kind = Kind::curves;
    /// Its file's name, such as "efficiency-surface".
    std::string name;
    std::string title;
    /// What it shows, against which baseline, and from where.
    std::string caption;
    /// The caption's sentences on values that are missing or only bounds, without which the curves mislead.
    std::vector<std::string> caveats;
    /// Why there is nothing to draw, and what to do about it; empty if there is something.
    std::string why_empty;

    Axis x, y, z;
    std::vector<Trace> traces;
    /// Along the p of curves, the heterogeneous system that stands at each.
    std::vector<Tick> configurations;
    Grid grid;
    std::vector<Contour> contours;
    std::vector<Marker> markers;
    /// In a map of regions, what each value of the grid stands for.
    std::vector<std::string> regions;
    Camera camera;
    Diagram diagram;
    Gantt gantt;

    /// The point that the slices go through. It is shown in the window alone.
    std::optional<double> cursor_x, cursor_y;
    /// Entries of the legend that are switched off.
    std::set<std::string> hidden;
    /// Each is an entry of the legend, an equals sign, and the words that take its place.
    std::vector<std::string> renamings;

    void add_caveat(const std::string& sentence) { caption += caveats.emplace_back(sentence); }
    /// A picture has room for the caption's first three sentences and its caveats. The report has the rest.
    std::string short_caption() const;
    std::string shown_name(const std::string& entry) const;
    bool shows(const std::string& entry) const { return !hidden.contains(entry); }
    bool shows(const Trace& one) const;
    /// A formula's line beside a prediction's is drawn in dashes and dots.
    bool stands_apart(const Trace& one) const;
    bool shows_markers() const { return !markers.empty() && shows(to_string(markers.front().z.origin)); }
};

struct LegendEntry {
    enum class Glyph { line, dashes, dots, dash_dots, points, joined, box, band, hatch, blank, target_contour, cursor };

    std::string name;
    Glyph glyph = Glyph::line;
    /// -1 for an entry that explains a style, not a series.
    int colour = -1;
    bool can_hide = true;
    /// Of its points.
    Origin origin = Origin::measured;
};

/// The series that are drawn, then a key to each origin and to extrapolation. The chosen point is only on screen.
std::vector<LegendEntry> legend(const Figure& figure, bool is_on_screen = false);

/// Exactly what is plotted, a row a value, each with its origin.
Table figure_table(const Figure& figure);

}  // namespace isoscope
