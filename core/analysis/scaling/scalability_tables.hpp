// A subject's scaling in numbers.
#pragma once

#include "core/analysis/scaling/scalability.hpp"
#include "core/base/table.hpp"
#include "core/model/fit/observations.hpp"

namespace isoscope {

/// The runs that were timed, with the inputs n and p.
Observations timed_points(const Scalability& subject);

/// A row for each run that was timed, by size and then p.
Table speedup_table(const Scalability& subject);

// The counts of the functions below are those of some of the subject's machines. No counts mean all of them.

/// The smallest size that holds each efficiency on each count. The summary has the finding for the first efficiency and
/// the largest count.
Table isoefficiency_table(const Scalability& subject, const std::vector<double>& targets,
                          std::vector<double> counts = {});

/// The model's time, speedup and efficiency at each size and count.
Table prediction_table(const Scalability& subject, const std::vector<double>& sizes, std::vector<double> counts = {});

/// Opens a subject on the counts of processors that it has, and on these.
using OnCounts = std::function<std::shared_ptr<const Scalability>(const std::vector<double>&)>;

/// For each size: the most processors that hold each efficiency, and the fastest count. With no counts, any whole
/// number may be the answer. The summary has the first row as a sentence.
Table processors_table(const OnCounts& open, const std::vector<double>& sizes, const std::vector<double>& targets,
                       const std::vector<double>& counts);

}  // namespace isoscope
