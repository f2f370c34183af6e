#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/workload/shape.hpp"

namespace isoscope {

enum class Precision { f32, f64 };
enum class Placement { out_of_place, in_place };
/// Complex to complex; real to the half of the spectrum that is not redundant; and the inverse of that.
enum class TransformKind { c2c, r2c, c2r };

std::string to_string(Precision precision);
std::string to_string(Placement placement);
std::string to_string(TransformKind transform);
Precision parse_precision(std::string_view text);
Placement parse_placement(std::string_view text);
TransformKind parse_transform(std::string_view text);

/// The largest relative L2 error that a point may have.
double tolerance(Precision precision);
/// Throws WrongResult if an error is at or beyond its limit, or is NaN.
void check_error(double error, double limit);

/// What is computed, whichever device computes it.
struct Problem {
    std::string workload;
    std::int64_t n = 1;
    std::int64_t batch = 1;
    Precision precision = Precision::f32;
    Placement placement = Placement::out_of_place;
    TransformKind transform = TransformKind::c2c;
    /// Of a transform's sides; empty for one dimension. With n, which counts all its points, they give its shape.
    Sides proportions = {};

    auto operator<=>(const Problem&) const = default;

    Sides sides() const;
    void set_sides(const Sides& sides);
    /// The same transform without the sides of 1 that change nothing.
    Problem without_unit_sides() const;
    bool is_real() const { return transform != TransformKind::c2c; }
    /// A real transform's spectrum has only the first side/2 + 1 bins along the last side.
    Sides spectrum_sides() const;
    /// Of one transform.
    std::int64_t input_bytes() const;
    std::int64_t output_bytes() const;
    /// No library keeps the input of c2r.
    bool overwrites_input() const { return placement == Placement::in_place || transform == TransformKind::c2r; }
    /// A real transform counts half the operations of a complex one.
    double work_factor() const { return is_real() ? 0.5 : 1; }

    std::size_t real_bytes() const { return precision == Precision::f32 ? 4 : 8; }
    std::size_t complex_bytes() const { return 2 * real_bytes(); }
    /// Of that many reals for each of n things.
    double bytes_of(double reals) const { return reals * static_cast<double>(n) * static_cast<double>(real_bytes()); }
};

/// Consecutive units of a problem: transforms of a batch, or output bins.
struct Range {
    std::int64_t first = 0;
    std::int64_t count = 0;
};

/// A problem's host memory. In place, both spans are the same.
struct Buffers {
    std::span<std::byte> input;
    std::span<std::byte> output;
};

}  // namespace isoscope
