#include "core/workload/problem.hpp"

#include <array>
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

std::string to_string(TransformKind transform) {
    return std::array{"c2c", "r2c", "c2r"}.at(static_cast<std::size_t>(transform));
}

TransformKind parse_transform(std::string_view text) {
    const std::string word = one_of(text, {"c2c", "r2c", "c2r"}, "transform");
    return word == "c2c" ? TransformKind::c2c : word == "r2c" ? TransformKind::r2c : TransformKind::c2r;
}

Sides Problem::sides() const {
    if (proportions.empty()) return {n};
    const std::int64_t scale = std::llround(scale_of(proportions, static_cast<double>(n)));
    Sides scaled;
    for (const std::int64_t part : proportions) scaled.push_back(part * scale);
    return scaled;
}

void Problem::set_sides(const Sides& sides) {
    n = product(sides);
    proportions = proportions_of(sides);
}

Problem Problem::without_unit_sides() const {
    Sides kept = sides();
    // A real transform is halved along its last side, whatever that is.
    const bool keeps_last = kept.back() == 1 && (is_real() || n == 1);
    std::erase(kept, 1);
    if (keeps_last) kept.push_back(1);
    Problem plain = *this;
    plain.set_sides(kept);
    return plain;
}

Sides Problem::spectrum_sides() const {
    Sides half = sides();
    if (is_real()) half.back() = half.back() / 2 + 1;
    return half;
}

std::int64_t Problem::input_bytes() const {
    return static_cast<std::int64_t>(real_bytes()) *
           (transform == TransformKind::r2c ? n : 2 * product(spectrum_sides()));
}

std::int64_t Problem::output_bytes() const {
    return static_cast<std::int64_t>(real_bytes()) *
           (transform == TransformKind::c2r ? n : 2 * product(spectrum_sides()));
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
