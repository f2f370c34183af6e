// The limits on running more ranks than there are cores.
#pragma once

#include "core/device/launch.hpp"
#include "core/study/point.hpp"

namespace isoscope {

/// Throws InputError for a sweep that cannot be folded onto that many cores.
void check_folding(std::span<const Task> tasks, const Launch& launch, int cores);

/// Why a point's ranks would not fit in memory, by the peaks of the same problem on fewer; empty if they would.
std::string too_large_to_fold(const Task& task, std::span<const Point> known);

}  // namespace isoscope
