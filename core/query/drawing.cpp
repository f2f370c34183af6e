#include "core/query/drawing.hpp"

#include "core/figure/fit/fit_figures.hpp"

namespace isoscope {

Drawing build_drawing(const std::shared_ptr<const Catalogue>& catalogue, const View& view, const Order& order,
                      const std::stop_token& stop) {
    Drawing drawing{catalogue};
    try {
        drawing.scene = std::make_shared<Scene>(*catalogue, view, stop);
        for (const std::string& name : order.figures) drawing.figures.push_back(build_figure(*drawing.scene, name));
        if (order.description) drawing.description = describe_subject(*drawing.scene);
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
