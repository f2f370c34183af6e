// The direct transform: one complex multiply-add, 8 operations, for every pair of input and output.
#pragma once

#include <complex>
#include <span>
#include <string>
#include <vector>

#include "core/workload/problem.hpp"

namespace isoscope {

enum class Instructions { portable, avx2, avx512 };

std::string to_string(Instructions instructions);
/// What this processor can run, the fastest last.
std::vector<Instructions> supported_instructions();

/// The kernel wastes no lanes on multiples of this many bins.
inline constexpr std::int64_t dft_grain = 16;

/// exp(−2πi·k/n) for each k below n.
std::vector<std::complex<double>> roots_of_unity(std::int64_t n);

/// Writes `output[k]` for each k in `bins`. The arrays are as long as `roots`.
template <class Real>
void direct_dft(Instructions instructions, std::span<const std::complex<double>> roots, const std::complex<Real>* input,
                std::complex<Real>* output, Range bins);

}  // namespace isoscope
