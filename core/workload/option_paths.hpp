// The option that `monte-carlo` prices, and its random numbers. The CPU, the GPU and the reference share only this.
#pragma once

#include <cstdint>

#include <Random123/philox.h>

namespace isoscope::option {

/// A one-year call at the money, on geometric Brownian motion.
constexpr double spot = 100;
constexpr double strike = 100;
constexpr double rate = 0.05;
constexpr double volatility = 0.2;
/// The Asian option pays on the mean of the prices at the ends of these equal steps.
constexpr int steps = 64;
constexpr double step_drift = (rate - volatility * volatility / 2) / steps;
constexpr double step_spread = volatility / 8;
static_assert(steps == 8 * 8);

/// Paths are summed in blocks of this many, and a block is never divided, so a split cannot change the sums.
constexpr int block_paths = 256;

/// One block's undiscounted payoffs.
template <class Real>
struct BlockSums {
    Real european;
    Real european_squares;
    Real asian;
    Real asian_squares;
};

/// Bits for four steps of a path, which depend on nothing else. Each pair gives two normals, by Box and Muller.
R123_CUDA_DEVICE inline philox4x32_ctr_t draw(std::uint64_t path, std::uint32_t four_steps) {
    const philox4x32_ctr_t counter{
        {static_cast<std::uint32_t>(path), static_cast<std::uint32_t>(path >> 32), four_steps, 0}};
    const philox4x32_key_t key{};
    return philox4x32(counter, key);
}

/// Strictly between 0 and 1, and exact in that precision.
template <class Real>
R123_CUDA_DEVICE inline Real uniform(std::uint32_t bits) {
    if constexpr (sizeof(Real) == 4)
        return static_cast<Real>(static_cast<std::int32_t>(bits >> 9)) * 0x1p-23F + 0x1p-24F;
    else
        return static_cast<Real>(bits) * 0x1p-32 + 0x1p-33;
}

}  // namespace isoscope::option
