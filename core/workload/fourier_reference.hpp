// The reference answer of both transforms: the defining sum in long double. It shares no code with what it checks.
#pragma once

#include "core/workload/workload.hpp"

namespace isoscope {

/// A small problem is compared whole. A large one is compared at its two ends and at one random output in each of
/// 16 to 512 equal stretches, so that every sizeable share is sampled. All outputs must be finite.
ErrorCheck fourier_reference(const Problem& problem, std::span<const std::byte> input);

}  // namespace isoscope
