// The place at which a condition starts to hold.
#pragma once

#include <functional>

namespace isoscope {

struct Bracket {
    double fails = 0;
    double holds = 0;
};

/// Narrows a bracket, of which the ends are taken on trust, until it is no wider than `absolute` plus `relative` times
/// its upper end. Our conditions jump and have flat parts, so no faster root finder suits them.
Bracket bisect(const std::function<bool(double)>& holds, Bracket start, double absolute, double relative = 0);

}  // namespace isoscope
