// The forward transform X[k] = Σ x[j]·exp(−2πi·jk/n), unnormalised, on interleaved complex values.
#pragma once

#include <algorithm>

#include "core/workload/workload.hpp"

namespace isoscope {

Workload fft_workload();
Workload dft_workload();

/// Calls `visit(offset, bins)` for each transform that a range of `dft` units touches. The transform starts `offset`
/// complex values into the buffers.
template <class Visit>
void for_each_transform(Range units, std::int64_t n, Visit visit) {
    for (std::int64_t at = units.first, end = at + units.count; at < end;) {
        const std::int64_t bin = at % n;
        const std::int64_t count = std::min(n - bin, end - at);
        visit(at - bin, Range{bin, count});
        at += count;
    }
}

}  // namespace isoscope
