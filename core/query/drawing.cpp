#include "core/query/drawing.hpp"

#include "core/base/typeset.hpp"
#include "core/figure/causes/cause_sections.hpp"
#include "core/figure/fit/fit_figures.hpp"

namespace isoscope {
namespace {

/// The finding and the formulas, and then the figure's caption.
void add_side(Drawing& drawing, const Scene& scene, const std::string& figure) {
    drawing.figures.push_back(build_figure(scene, figure));
    drawing.description.push_back({scene.entry.title, {typeset(finding(scene))}, thinned(scene.about().formulas, 40)});
    drawing.description.push_back({"", {drawing.figures.back().short_caption()}});
}

/// Two figures can be compared at a glance only on the same axes.
void share_scales(Figure& first, Figure& second) {
    for (const auto& [axis, nodes] : {std::pair{&Figure::y, &Grid::y}, {&Figure::x, &Grid::x}}) {
        Span both;
        for (const Figure* figure : {&first, &second}) {
            for (const double value : figure->grid.*nodes) both.include(value);
        }
        (first.*axis).at_least = (second.*axis).at_least = both;
    }
    first.y.marks.clear();
    second.y.marks.clear();
    Span values = first.grid.values();
    for (const double end : {second.grid.values().low, second.grid.values().high})
        values.include(std::isfinite(end) ? end : NAN);
    first.z.at_least = second.z.at_least = values;
}

void draw_side_by_side(Drawing& drawing, const std::string& figure) {
    const Scene& chosen = *drawing.scene;
    if (chosen.entries.size() < 2) {
        add_side(drawing, chosen, figure);
        drawing.figures.push_back({.name = figure, .why_empty = "Tick a second subject under Overlay, on the left."});
        return;
    }
    const auto p_of = [](const Scene& scene) {
        const Scene wider = scene.beyond_timings();
        return wider.about().machines[wider.machine].p;
    };
    // With the roles exchanged, both still take their constants and their unit of p from the measured one.
    View view = chosen.view;
    view.set(option::p, p_of(chosen));
    View exchanged = view;
    exchanged.set(option::subject, chosen.entries[1]->id);
    exchanged.set(option::with, chosen.entry.id);
    const Scene right(chosen.catalogue, exchanged, chosen.stop);
    view.set(option::p, p_of(right));
    const Scene left(chosen.catalogue, view, chosen.stop);
    add_side(drawing, left, figure);
    add_side(drawing, right, figure);
    share_scales(drawing.figures.front(), drawing.figures.back());
    if (left.entry.has_curves && right.entry.has_curves) drawing.conclusion = comparison_of(left, right);
}

}  // namespace

Drawing build_drawing(const std::shared_ptr<const Catalogue>& catalogue, const View& view, const Order& order,
                      const std::stop_token& stop) {
    Drawing drawing{catalogue};
    try {
        drawing.scene = std::make_shared<Scene>(*catalogue, view, stop);
        const auto is_built_in = [](const Subject* one) { return one->built_in.has_value(); };
        if (std::ranges::any_of(drawing.scene->entries, is_built_in) ||
            (order.designs && drawing.scene->entry.has_device_models))
            drawing.costs = drawing.scene->costs();
        if (order.side_by_side) {
            draw_side_by_side(drawing, order.figures.front());
            return drawing;
        }
        for (const std::string& name : order.figures) drawing.figures.push_back(build_figure(*drawing.scene, name));
        if (order.finding) drawing.conclusion = summary_of(*drawing.scene);
        if (order.devices && drawing.scene->entry.has_device_models)
            drawing.devices = catalogue->heterogeneous(*drawing.scene->entry.series, view);
        if (order.description) drawing.description = describe_subject(*drawing.scene);
        if (order.causes) drawing.description = describe_causes(*drawing.scene);
        if (order.designs && drawing.scene->entry.has_device_models)
            drawing.designs = design_candidates(*drawing.scene);
        if (order.fit && !drawing.scene->entry.is_analytic()) {
            drawing.fit = catalogue->fit(drawing.scene->entry, view);
            drawing.description = describe_fit(*drawing.scene);
        }
    } catch (const std::runtime_error& error) {
        const std::string why = std::string("This cannot be drawn: ") + error.what() + ".";
        drawing = {.catalogue = catalogue, .description = {{"", {why}}}};
        for (const std::string& name : order.figures) drawing.figures.push_back({.name = name, .why_empty = why});
    }
    return drawing;
}

}  // namespace isoscope
