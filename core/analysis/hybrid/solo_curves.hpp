// The ways in which a device gets its curve of time against work.
#pragma once

#include "core/analysis/hybrid/solo_models.hpp"

namespace isoscope {

/// From its points and its best rate.
void fit_curve(const Series& series, ModelKind kind, SoloModel& solo);

/// From two counts p of the same device that have curves; `near` is the nearer. If their rate on large problems grows
/// as p^s, each is asked its time for the work scaled by that factor, and the answers are interpolated in log p. That
/// is exact for a device that scales perfectly and for one that does not scale at all, and it keeps each core's cache
/// effects at the right size.
SoloModel between_neighbours(const Series& series, const Setup& setup, const SoloModel& near, const SoloModel& far);

}  // namespace isoscope
