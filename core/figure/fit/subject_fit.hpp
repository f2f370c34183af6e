// A subject's points, modelled as the view asks.
#pragma once

#include "core/analysis/scaling/series.hpp"
#include "core/analysis/tables/table_fit.hpp"
#include "core/figure/view_options.hpp"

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

    /// The times are seconds.
    bool has_unit = true;

    std::string target_name() const {
        return (request.statistic == "median" ? "" : request.statistic + " ") + (request.target != "seconds"
                                                                                     ? request.target
                                                                                 : has_unit ? "time"
                                                                                            : "time (unit not stated)");
    }
    /// The view's what-if point. Inputs that it does not name are those of a point in the middle of the data.
    std::vector<double> point(const View& view) const;
    /// The input that the view draws the model along.
    std::size_t along(const View& view) const;
};

FitRequest fit_request(const View& view);

/// Of a series' points on one device, or on its first if `device` is empty. An input that the series holds fixed
/// brings in the points of its sister series.
SubjectFit fit_subject(const Snapshot& snapshot, const Series& series, const DeviceSet& device, const FitRequest& asked,
                       const SampleSource& samples_of);

}  // namespace isoscope
