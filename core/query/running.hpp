// What the queries that run points share.
#pragma once

#include "core/measure/verification.hpp"
#include "core/query/query.hpp"

namespace isoscope {

/// Runs a sweep into a study, which is created if need be.
SweepResult run_points(const std::string& study, Host& host, std::span<const Task> tasks, const SweepOptions& options,
                       const Asker& asker);
Answer answer_of(const SweepResult& result);

/// Makes the calibration runs that hybrids among the tasks lack. Throws unless all of them finish.
void calibrate_first(const std::string& study, std::span<const Task> tasks, const SweepOptions& options,
                     const Asker& asker);

/// Runs each row's task, if it has one, and adds what was measured to the table, which has the columns
/// `predicted_seconds`, `efficiency` and `reason`.
void verify_rows(Answer& rows, const std::vector<std::optional<Task>>& tasks, ModelKind model,
                 const std::function<SweepResult(std::span<const Task>)>& run);

}  // namespace isoscope
