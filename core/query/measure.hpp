// A sweep into a study, or an estimate of one.
#pragma once

#include "core/query/query.hpp"
#include "core/space/sweep_request.hpp"

namespace isoscope {

struct MeasureQuery {
    SweepRequest request;
    /// How many of the points to keep, spread over all the settings. Empty means all.
    std::string sample = {};
    /// Adds the runs that the model of ranks needs.
    bool calibrates = false;
    SweepOptions sweep = {};
    std::string study = {};
    /// The quick study takes the place of the request.
    bool quick = false;
    bool dry_run = false;

    /// Throws InputError for a bad list or launch, or too many points.
    std::vector<Task> tasks(Host& host) const;
    /// The command that asks the same of isoscope-cli.
    std::string command_line() const;
};

Answer answer(const MeasureQuery& query, const Asker& asker = {});

}  // namespace isoscope
