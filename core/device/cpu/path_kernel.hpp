// Monte Carlo paths on the CPU, a vector of them at a time.
#pragma once

#include <cstdint>

#include "core/workload/option_paths.hpp"

namespace isoscope {

/// The sums of one block, of which the first `paths` count. The instruction set is chosen at run time.
void simulate_block(std::int64_t block, int paths, option::BlockSums<float>& sums);
void simulate_block(std::int64_t block, int paths, option::BlockSums<double>& sums);

}  // namespace isoscope
