// What the workloads on plain arrays share. Their input is several arrays, one after another in one buffer.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "core/workload/fourier_reference.hpp"

namespace isoscope {

/// Calls `use` with a float or a double.
template <class Use>
auto in_precision(const Problem& problem, Use use) {
    return problem.precision == Precision::f32 ? use(float{}) : use(double{});
}

/// Takes the next array off a buffer.
template <class T, class Byte>
auto next_array(std::span<Byte>& bytes, std::int64_t count) {
    using Element = std::conditional_t<std::is_const_v<Byte>, const T, T>;
    const std::span<Element> array(reinterpret_cast<Element*>(bytes.data()), count);
    bytes = bytes.subspan(array.size_bytes());
    return array;
}

/// The same values every time. It fills gigabytes quickly, and only its good high bits are used.
class InputRandom {
public:
    /// Each stream has other values.
    explicit InputRandom(std::uint64_t stream = 0) : engine_(1 + stream * 0x9E3779B97F4A7C16U) {}

    /// From −1 to 1.
    double real() { return static_cast<double>(static_cast<std::int64_t>(engine_())) * 0x1p-63; }
    std::uint32_t below(std::uint64_t limit) { return static_cast<std::uint32_t>((engine_() >> 32U) * limit >> 32U); }

private:
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0> engine_;
};

void fill_with_reals(const Problem& problem, std::span<std::byte> input);
void fill_with_bytes(const Problem& problem, std::span<std::byte> input);

/// Long sums lose more digits than a transform does.
double tolerance_of_sums(Precision precision);
/// Whole numbers must be just right.
double no_tolerance(Precision precision);

/// Compares `count` real outputs with `exact`, which takes about `cost` steps for each: all, or a sample of them.
ErrorCheck sampled_check(const Problem& problem, std::int64_t count, std::int64_t cost,
                         const std::function<long double(std::int64_t index)>& exact);

}  // namespace isoscope
