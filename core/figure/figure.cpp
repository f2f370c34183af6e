#include "core/figure/figure.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

using Glyph = LegendEntry::Glyph;
using Style = Trace::Style;

std::optional<Origin> origin_of(const Trace& trace) {
    // A predicted line may start from a timed point.
    std::optional<Origin> origin;
    for (const Datum& datum : trace.data) {
        if (datum.y.exists() && (!origin || (trace.style == Trace::Style::line && datum.y.origin == Origin::predicted)))
            origin = datum.y.origin;
    }
    return origin;
}

/// Whether any of a trace falls within the axes.
bool is_drawn(const Figure& figure, const Trace& trace) {
    Span x;
    Span y;
    for (const Datum& datum : trace.data) {
        const bool needs_positive = figure.y.log || figure.kind == Figure::Kind::stacked_bars;
        if (!datum.y.exists() || (needs_positive && datum.y.value <= 0)) continue;
        x.include(datum.x);
        y.include(datum.y.value);
    }
    const auto meets = [](Span values, const std::optional<Span>& zoom) {
        return !zoom || (values.low <= zoom->high && values.high >= zoom->low);
    };
    return !y.empty() && (trace.style == Style::bars || (meets(x, figure.x.zoom) && meets(y, figure.y.zoom)));
}

Glyph glyph_of(const Figure& figure, const Trace& trace) {
    switch (trace.style) {
        case Style::line:
            return figure.stands_apart(trace) ? Glyph::dash_dots : Glyph::line;
        case Style::points:
            return Glyph::points;
        case Style::joined:
            return Glyph::joined;
        case Style::guide:
            return Glyph::dots;
        case Style::bars:
            break;
    }
    return Glyph::box;
}

/// What the dashes or the hatching of a figure's values stand for.
class Doubts {
public:
    void add(const Estimate& value) {
        if (value.is_bound) words_.insert("upper bound");
        if (value.is_best_case) words_.insert("lower bound on the time");
        if (value.extrapolated) words_.insert("extrapolated");
    }
    void add_key(std::vector<LegendEntry>& entries, Glyph glyph) const {
        if (!words_.empty())
            entries.push_back(
                {words_.size() > 2 ? "only a bound, or extrapolated" : join({words_.rbegin(), words_.rend()}, ", or "),
                 glyph, -1, false});
    }

private:
    std::set<std::string> words_;
};

void add_once(std::vector<LegendEntry>& entries, const LegendEntry& entry) {
    const auto same = std::ranges::find(entries, entry.name, &LegendEntry::name);
    if (same == entries.end()) {
        entries.push_back(entry);
    } else if (same->glyph != entry.glyph && entry.colour >= 0) {
        same->glyph = Glyph::joined;
        same->origin = entry.origin;
    }
}

void add_trace_keys(std::vector<LegendEntry>& entries, const Figure& figure) {
    for (const Trace& trace : figure.traces) {
        const auto origin = origin_of(trace);
        if (!origin || !is_drawn(figure, trace)) continue;
        add_once(entries,
                 {trace.name, glyph_of(figure, trace), trace.style == Style::guide ? -1 : trace.colour, true, *origin});
    }
    Doubts doubts;
    bool has_band = false;
    for (const Trace& trace : figure.traces) {
        const auto origin = origin_of(trace);
        if (!origin || trace.style == Style::guide || trace.style == Style::bars || !figure.shows(trace.name) ||
            !is_drawn(figure, trace))
            continue;
        add_once(entries, {to_string(*origin), trace.style == Style::line ? glyph_of(figure, trace) : Glyph::points, -1,
                           true, *origin});
        if (!figure.shows(trace) || trace.style == Style::points) continue;
        for (const Datum& datum : trace.data) {
            if (datum.y.exists()) doubts.add(datum.y);
            has_band |= trace.style == Style::line && datum.y.low < datum.y.high;
        }
    }
    if (has_band) entries.push_back({"95% interval", Glyph::band, -1, false});
    doubts.add_key(entries, Glyph::dashes);
}

void add_grid_keys(std::vector<LegendEntry>& entries, const Figure& figure) {
    const auto& cells = figure.grid.cells;
    for (std::size_t r = 0; r < figure.regions.size(); ++r) {
        if (std::ranges::count(cells, static_cast<double>(r), &Estimate::value) > 0)
            entries.push_back({figure.regions[r], Glyph::box, static_cast<int>(r), false});
    }
    if (!figure.contours.empty()) entries.push_back({"contours", Glyph::line});
    if (const auto target = std::ranges::find_if(figure.contours, &Contour::emphasised);
        target != figure.contours.end() && figure.shows("contours"))
        entries.push_back({"target E = " + target->label, Glyph::target_contour, -1, false});
    if (!figure.markers.empty()) entries.push_back({to_string(figure.markers.front().z.origin), Glyph::points});
    Doubts doubts;
    for (const Estimate& cell : cells) {
        if (cell.exists()) doubts.add(cell);
    }
    doubts.add_key(entries, Glyph::hatch);
    if (!std::ranges::all_of(cells, &Estimate::exists)) entries.push_back({"no value", Glyph::blank, -1, false});
}

void add_diagram_keys(std::vector<LegendEntry>& entries, const Diagram& diagram) {
    for (const Diagram::Link& link : diagram.links) add_once(entries, {link.role.name, Glyph::line, link.role.colour});
    for (const Diagram::Node& node : diagram.nodes) {
        if (!node.role.name.empty()) add_once(entries, {node.role.name, Glyph::box, node.role.colour});
    }
}

Table link_table(const Figure& figure) {
    Table table{.columns = {"series", "from", "to", "note"}};
    const auto& nodes = figure.diagram.nodes;
    for (const Diagram::Link& link : figure.diagram.links) {
        if (figure.shows(link.role.name))
            table.rows.push_back({link.role.name, nodes[link.from].name, nodes[link.to].name, text_cell(link.note)});
    }
    return table;
}

Table bar_table(const Figure& figure) {
    Table table{.columns = {"series", "row", "other", "start_seconds", "end_seconds", "origin", "note"}};
    for (const Gantt::Bar& bar : figure.gantt.bars) {
        if (figure.shows(bar.role.name))
            table.rows.push_back({bar.role.name, figure.gantt.rows[bar.row], bar.label, bar.start, bar.end,
                                  to_string(Origin::analytic), bar.note});
    }
    return table;
}

void append(std::vector<Cell>& row, const Estimate& value, const std::string& label) {
    const bool exists = value.exists();
    row.insert(
        row.end(),
        {number_cell(value.value), number_cell(value.low), number_cell(value.high),
         exists ? Cell{to_string(value.origin)} : Cell{}, exists ? Cell{value.extrapolated} : Cell{}, text_cell(label),
         text_cell(value.is_best_case && value.note.empty() ? "rests on a lower bound of the time" : value.note)});
}

void add_grid_rows(Table& table, const Figure& figure) {
    const Grid& grid = figure.grid;
    const auto add = [&](const char* part, double x, double y, const Estimate& z, const std::string& label) {
        append(table.rows.emplace_back(std::vector<Cell>{part, number_cell(x), number_cell(y)}), z, label);
    };
    for (std::size_t j = 0; j < grid.y.size(); ++j) {
        for (std::size_t i = 0; i < grid.x.size(); ++i) {
            const Estimate& cell = grid.at(i, j);
            const bool region = !figure.regions.empty() && cell.exists();
            add("grid", grid.x[i], grid.y[j], cell,
                region ? figure.regions[static_cast<std::size_t>(cell.value)] : grid.row_labels[j]);
        }
    }
    if (figure.shows_markers()) {
        for (const Marker& marker : figure.markers) add("point", marker.x, marker.y, marker.z, marker.label);
    }
}

}  // namespace

bool Figure::shows(const Trace& one) const {
    const auto origin = origin_of(one);
    return shows(one.name) && (!origin || one.style == Style::guide || shows(to_string(*origin)));
}

bool Figure::stands_apart(const Trace& one) const {
    const auto is_line = [](const Trace& each, Origin origin) {
        return each.style == Style::line && origin_of(each) == origin;
    };
    return is_line(one, Origin::analytic) &&
           std::ranges::any_of(traces, [&](const Trace& other) { return is_line(other, Origin::predicted); });
}

std::string Figure::short_caption() const {
    std::size_t end = 0;
    for (int sentence = 0; sentence < 3 && end != std::string::npos; ++sentence) end = caption.find(". ", end + 1);
    std::string kept = end == std::string::npos ? caption : caption.substr(0, end + 1);
    for (const std::string& caveat : caveats) {
        if (kept.find(caveat) == std::string::npos) kept += caveat;
    }
    return kept;
}

std::string Figure::shown_name(const std::string& entry) const {
    const auto renames = [&](const std::string& renaming) { return renaming.starts_with(entry + "="); };
    const auto found = std::find_if(renamings.rbegin(), renamings.rend(), renames);
    return found == renamings.rend() ? entry : found->substr(entry.size() + 1);
}

std::vector<LegendEntry> legend(const Figure& figure, bool is_on_screen) {
    std::vector<LegendEntry> entries;
    if (!figure.why_empty.empty()) return entries;
    add_trace_keys(entries, figure);
    add_grid_keys(entries, figure);
    add_diagram_keys(entries, figure.diagram);
    for (const Gantt::Bar& bar : figure.gantt.bars) add_once(entries, {bar.role.name, Glyph::box, bar.role.colour});
    if (is_on_screen && figure.cursor_x) entries.push_back({"chosen point", Glyph::cursor, -1, false});
    return entries;
}

Table figure_table(const Figure& figure) {
    if (figure.kind == Figure::Kind::diagram) return link_table(figure);
    if (figure.kind == Figure::Kind::gantt) return bar_table(figure);
    const bool has_grid = !figure.grid.cells.empty();
    Table table{.columns = {"series", figure.x.column, figure.y.column}};
    if (has_grid) table.columns.push_back(figure.z.column);
    table.columns.insert(table.columns.end(), {"low", "high", "origin", "extrapolated", "label", "note"});
    if (has_grid) add_grid_rows(table, figure);
    for (const Trace& trace : figure.traces) {
        if (!figure.shows(trace)) continue;
        for (const Datum& datum : trace.data)
            append(table.rows.emplace_back(std::vector<Cell>{figure.shown_name(trace.name), number_cell(datum.x)}),
                   datum.y, datum.label);
    }
    return table;
}

}  // namespace isoscope
