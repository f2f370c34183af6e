#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace isoscope {

enum class Precision { f32, f64 };
enum class Placement { out_of_place, in_place };

std::string to_string(Precision precision);
std::string to_string(Placement placement);
Precision parse_precision(std::string_view text);
Placement parse_placement(std::string_view text);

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

    auto operator<=>(const Problem&) const = default;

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
