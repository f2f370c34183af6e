// A subject's points, modelled as the view asks.
#pragma once

#include "core/analysis/family.hpp"
#include "core/analysis/table_fit.hpp"
#include "core/figure/view.hpp"

namespace isoscope {

struct SubjectFit {
    /// With the view's blanks filled in.
    FitRequest request;
    /// The columns that could be the target, and those that could be inputs or be held out.
    std::vector<std::string> targets;
    std::vector<std::string> settings;
    /// The flags of `isoscope-cli fit` that choose the same points, each after a space; empty for an overlaid study's.
    std::string selection;
    Origin origin = Origin::measured;
    /// Whose points they are; empty for another program's.
    std::string device = {};
    Fit fit;
    /// Why there is no model.
    std::string reason;
    Table suggestions;

    /// The view's what-if point. Inputs that it does not name are those of a point in the middle of the data.
    std::vector<double> point(const View& view) const;
    /// The input that the view draws the model along.
    std::size_t along(const View& view) const;
};

FitRequest fit_request(const View& view);

/// Of a family's points on one device, or on its first if `device` is empty. An input that the family holds fixed
/// brings in the points of its sister families.
SubjectFit fit_subject(const Snapshot& snapshot, const Family& family, const std::string& device,
                       const FitRequest& asked);

}  // namespace isoscope
