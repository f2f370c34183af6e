// Signs that a machine's speed changed while it was measured, which no single point's interval can show.
#pragma once

#include "core/analysis/scaling/series.hpp"

namespace isoscope {

/// A long batch cannot cost much more a transform than a larger one on the same device. Names the worst pair that does;
/// empty if there is none.
std::string unsteadiness(const Series& series);

}  // namespace isoscope
