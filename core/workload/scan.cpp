// Inclusive prefix sums.
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

ErrorCheck scan_reference(const Problem& problem, std::span<const std::byte> input) {
    return in_precision(problem, [&]<class Real>(Real) {
        const auto values = next_array<Real>(input, problem.n);
        // The outputs are asked for in rising order.
        long double sum = 0;
        std::int64_t added = 0;
        return sampled_check(problem, problem.n, 16, [&](std::int64_t index) {
            while (added <= index) sum += values[added++];
            return sum;
        });
    });
}

}  // namespace

std::vector<Workload> scan_workloads() {
    return {{.name = "scan",
             .description = "prefix sums; n counts values; work is n additions",
             .counts = "values",
             .takes_batch = false,
             .unit_size = Workload::undivided,
             .streams_memory = true,
             .work = [](double n, double) { return n; },
             .footprint =
                 [](const Problem& problem) {
                     return Footprint{problem.bytes_of(1), problem.bytes_of(1)};
                 },
             .fill_input = fill_with_reals,
             .reference = scan_reference,
             .tolerance = tolerance_of_sums}};
}

}  // namespace isoscope
