// Choosing each device's share of a hybrid run.
#pragma once

#include "core/measure/runner.hpp"

namespace isoscope {

/// `balanced`, or shares such as `30:70` in their stored form, `0.3:0.7`. Throws InputError unless there is a share
/// for each of `members`.
std::string canonical_split(std::string_view text, std::size_t members);

/// Whole units in the given proportions, with at least `least` each.
std::vector<std::int64_t> apportion(std::int64_t units, std::span<const double> weights, std::int64_t least);

/// The shares that a split names. `balanced` finds, by trial runs with all devices at work, the shares that finish
/// together; every device keeps some work. `time` runs what is assigned to the runner.
std::vector<std::int64_t> choose_shares(Runner& runner, const std::function<Runner::Timing()>& time, std::int64_t units,
                                        const std::string& split);

}  // namespace isoscope
