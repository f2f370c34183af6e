// Formulas as people print them. Files and the terminal keep the plain form, with all its digits.
#pragma once

#include <string>
#include <string_view>

namespace isoscope {

/// "6.31924e-11·n^2" becomes "6.32 × 10⁻¹¹ n²": three significant digits, raised exponents, and no dots between
/// factors. Whole numbers that are no factor, such as the ends of a range of sizes, stay exact.
std::string typeset(std::string_view formula);

}  // namespace isoscope
