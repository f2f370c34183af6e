// Every figure by name.
#pragma once

#include "core/figure/scene.hpp"

namespace isoscope {

/// What a subject must have for a figure, and the words for one that lacks it.
struct Need {
    bool (*is_met)(const Subject&);
    const char* otherwise;
};

struct FigureType {
    std::string name;
    /// For menus.
    std::string group;
    std::string label;
    std::string meaning;
    std::function<Figure(const Scene&)> build;
    /// Null for a figure that is drawn from any subject's curves.
    const Need* need = nullptr;
    /// It is a cut through one point, which exporting everything leaves out unless there are overlays to compare.
    bool is_slice = false;
    /// It needs a fit, which exporting everything makes only for imported points and design spaces.
    bool is_fit = false;
    /// It is of the network or of the whole study, whatever the subject.
    bool is_general = false;
    bool compares_devices = false;
    bool needs_sizes = false;

    bool applies_to(const Subject& subject) const;
    /// Whether it also has anything to show, as far as that is known without building it.
    bool is_offered_for(const Subject& subject, const Catalogue& catalogue) const;
};

const std::vector<FigureType>& figure_types();
/// Throws InputError for an unknown name.
const FigureType& find_figure_type(const std::string& name);

/// With the view's titles, labels, scales, zooms and camera. A figure that cannot be drawn says why.
Figure build_figure(const Scene& scene, const std::string& name);

}  // namespace isoscope
