// Which of a point's runs a fit follows: their median, or else their minimum, mean or maximum.
#pragma once

#include "core/space/dataset.hpp"
#include "core/study/point.hpp"

namespace isoscope {

inline const Names statistics{"median", "min", "mean", "max"};

using SampleSource = std::function<std::vector<Sample>(std::int64_t point_id)>;

/// Puts the statistic of each point's samples in the target's column. Throws InputError if the target is not what was
/// sampled.
void apply_statistic(Dataset& points, const std::string& target, const std::string& statistic,
                     const SampleSource& samples_of);

}  // namespace isoscope
