// The figures, descriptions and designs that a view of a study gives.
#pragma once

#include "core/figure/conclusion.hpp"
#include "core/figure/design/design_figures.hpp"
#include "core/figure/figure_types.hpp"
#include "core/figure/report.hpp"

namespace isoscope {

/// What a page wants built.
struct Order {
    std::vector<std::string> figures;
    bool description = false;
    bool designs = false;
    /// With its own description.
    bool fit = false;
    bool finding = false;
    /// The models of the subject's devices.
    bool devices = false;
    /// There are two figures of one type: the subject's and its first overlay's. Each gets two sections.
    bool side_by_side = false;
    /// The description is of where the time goes.
    bool causes = false;
};

struct Drawing {
    /// The scene points into this catalogue.
    std::shared_ptr<const Catalogue> catalogue;
    /// Null if the view cannot be drawn; each figure then says why.
    std::shared_ptr<const Scene> scene;
    std::vector<Figure> figures;
    std::vector<Section> description;
    std::vector<Candidate> designs;
    std::shared_ptr<const SubjectFit> fit;
    /// The subject's summary, or the comparison of the two sides.
    std::vector<Statement> conclusion;
    /// The constants of the hypercube, if one is drawn.
    std::optional<MppCosts> costs;
    std::shared_ptr<const Heterogeneous> devices;
};

/// What cannot be drawn says why, in each figure and in the description.
Drawing build_drawing(const std::shared_ptr<const Catalogue>& catalogue, const View& view, const Order& order,
                      const std::stop_token& stop = {});

}  // namespace isoscope
