#include "core/workload/arrays.hpp"

#include <limits>

#include "core/base/parallel.hpp"

namespace isoscope {

void fill_with_reals(const Problem& problem, std::span<std::byte> input) {
    in_precision(problem, [&]<class Real>(Real) {
        const auto values = next_array<Real>(input, std::ssize(input) / sizeof(Real));
        // Every visit fills its input anew, so all cores share a large one.
        constexpr std::size_t part = 1 << 21;
        in_parallel((values.size() + part - 1) / part, [&](std::size_t index) {
            InputRandom random(index);
            for (Real& value : values.subspan(index * part, std::min(part, values.size() - index * part)))
                value = static_cast<Real>(random.real());
        });
    });
}

void fill_with_bytes(const Problem& /*problem*/, std::span<std::byte> input) {
    InputRandom random;
    for (std::byte& value : input) value = static_cast<std::byte>(random.below(256));
}

double tolerance_of_sums(Precision precision) {
    return 10 * tolerance(precision);
}

double no_tolerance(Precision /*precision*/) {
    return std::numeric_limits<double>::min();
}

ErrorCheck sampled_check(const Problem& problem, std::int64_t count, std::int64_t cost,
                         const std::function<long double(std::int64_t)>& exact) {
    auto indices = sampled_outputs(count, cost);
    std::ranges::sort(indices);
    std::vector<long double> expected;
    for (const std::int64_t index : indices) expected.push_back(exact(index));
    return [=](std::span<const std::byte> output) {
        return in_precision(problem, [&]<class Real>(Real) -> double {
            const auto values = next_array<Real>(output, count);
            if (!std::ranges::all_of(values, [](Real value) { return std::isfinite(value); })) return NAN;
            long double distance = 0;
            long double length = 0;
            for (std::size_t i = 0; i < indices.size(); ++i) {
                distance += (values[indices[i]] - expected[i]) * (values[indices[i]] - expected[i]);
                length += expected[i] * expected[i];
            }
            return static_cast<double>(distance == 0 ? 0 : std::sqrt(distance / length));
        });
    };
}

}  // namespace isoscope
