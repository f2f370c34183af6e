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
    drawing.description.push_back({"", {drawing.figures.back().caption}});
}

void draw_side_by_side(Drawing& drawing, const std::string& figure) {
    const Scene& left = *drawing.scene;
    add_side(drawing, left, figure);
    if (left.entries.size() < 2) {
        drawing.figures.push_back({.name = figure, .why_empty = "Tick a second subject under Overlay, on the left."});
        return;
    }
    // With the roles exchanged, both still take their constants and their unit of p from the measured one.
    View exchanged = left.view;
    exchanged.set(option::subject, left.entries[1]->id);
    exchanged.set(option::with, left.entry.id);
    exchanged.set(option::p, left.about().machines[left.machine].p);
    add_side(drawing, Scene(left.catalogue, exchanged, left.stop), figure);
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
        if (order.finding) drawing.finding = typeset(finding(*drawing.scene));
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
