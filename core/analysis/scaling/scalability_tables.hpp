// A subject's scaling in numbers.
#pragma once

#include "core/analysis/scaling/measured_scaling.hpp"
#include "core/base/table.hpp"
#include "core/model/fit/formula_fit.hpp"

namespace isoscope {

/// The runs that were timed, with the inputs n and p.
Observations timed_points(const Scalability& scaling);

/// A row for each run that was timed, by size and then p.
Table speedup_table(const Scalability& scaling);
/// The smallest size that holds each efficiency on each machine. A size that is only a bound is left empty.
Table isoefficiency_table(const Scalability& scaling, const std::vector<double>& targets);
/// At any counts of processors, or else at those that were timed. The summary has the model and its order of growth.
Table isoefficiency_table(const MeasuredScaling& scaling, const std::vector<double>& targets,
                          const std::vector<double>& counts);
/// The same on a user's formula, whose constants are fitted to the times unless they are given.
Table isoefficiency_table(const MeasuredScaling& scaling, const std::vector<double>& targets,
                          const std::vector<double>& counts, const TypedFormula& typed);

}  // namespace isoscope
