// A model of an FFT's times, with a fit of its own for each kind of size.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

/// `input` is the size. A kind that the data lacks, or has too few sizes of, gets no value. Throws InputError if no
/// kind can be fitted.
Fit fit_by_size_kind(const Observations& data, std::size_t input, const std::function<Fit(const Observations&)>& fit);

}  // namespace isoscope
