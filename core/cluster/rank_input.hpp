#pragma once

#include <complex>
#include <cstdint>

#include <Random123/philox.h>

namespace isoscope {

/// Any rank can work out any point of the input.
template <class Real>
std::complex<Real> input_point(std::int64_t index) {
    const philox2x32_ctr_t counter{{static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(index >> 32)}};
    const philox2x32_key_t key{};
    const auto bits = philox2x32(counter, key);
    const auto part = [](std::uint32_t word) { return static_cast<Real>(static_cast<std::int32_t>(word) * 0x1p-31); };
    return {part(bits.v[0]), part(bits.v[1])};
}

}  // namespace isoscope
