#include "core/workload/problem.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {

std::string to_string(Precision precision) {
    return precision == Precision::f32 ? "f32" : "f64";
}

std::string to_string(Placement placement) {
    return placement == Placement::in_place ? "in-place" : "out-of-place";
}

Precision parse_precision(std::string_view text) {
    return one_of(text, {"f32", "f64"}, "precision") == "f32" ? Precision::f32 : Precision::f64;
}

Placement parse_placement(std::string_view text) {
    return one_of(text, {"out-of-place", "in-place"}, "placement") == "in-place" ? Placement::in_place
                                                                                 : Placement::out_of_place;
}

double tolerance(Precision precision) {
    return precision == Precision::f32 ? 1e-5 : 1e-12;
}

void check_error(double error, double limit) {
    if (std::isnan(error)) throw WrongResult("the result has outputs that are unwritten or not finite");
    if (error >= limit) {
        throw WrongResult(fmt::format("the result is wrong: its error is {:.3g}, and the limit is {:g}", error, limit));
    }
}

}  // namespace isoscope
