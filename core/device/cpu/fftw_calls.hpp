// FFTW's functions and types by precision, for templates with a parameter `Real`.
#pragma once

#include <cstddef>
#include <type_traits>

#include <fftw3.h>

namespace isoscope {

template <class Real, class Single, class Double>
constexpr auto in_precision_of(Single single, Double twice) {
    if constexpr (std::is_same_v<Real, float>) {
        return single;
    } else {
        return twice;
    }
}
#define FFTW(name) in_precision_of<Real>(fftwf_##name, fftw_##name)

template <class Real>
using FftwHandle = std::conditional_t<std::is_same_v<Real, float>, fftwf_plan, fftw_plan>;

/// A transform's two arrays, as either kind of value.
template <class Real>
struct FftwArrays {
    using Complex = Real[2];

    FftwArrays(std::byte* from, std::byte* to)
        : input(reinterpret_cast<Complex*>(from)),
          output(reinterpret_cast<Complex*>(to)),
          real_input(reinterpret_cast<Real*>(from)),
          real_output(reinterpret_cast<Real*>(to)) {}

    Complex* input;
    Complex* output;
    Real* real_input;
    Real* real_output;
};

}  // namespace isoscope
