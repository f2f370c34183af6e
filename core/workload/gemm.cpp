// C = A·B, or A·Bᵀ, for n×n matrices that are stored by rows. The input is A and then B.
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

template <bool IsTransposed>
ErrorCheck gemm_reference(const Problem& problem, std::span<const std::byte> input) {
    return in_precision(problem, [&]<class Real>(Real) {
        const std::int64_t n = problem.n;
        const auto a = next_array<Real>(input, n * n);
        const auto b = next_array<Real>(input, n * n);
        return sampled_check(problem, n * n, n, [&](std::int64_t index) {
            const auto [row, column] = std::div(index, n);
            long double sum = 0;
            for (std::int64_t k = 0; k < n; ++k)
                sum += static_cast<long double>(a[row * n + k]) * b[IsTransposed ? column * n + k : k * n + column];
            return sum;
        });
    });
}

Footprint gemm_footprint(const Problem& problem) {
    const double matrix = problem.bytes_of(static_cast<double>(problem.n));
    return {2 * matrix, matrix};
}

}  // namespace

std::vector<Workload> gemm_workloads() {
    const Workload plain{.name = "gemm",
                         .description = "the matrix product A·B (NN); n counts a side; work is 2·n³",
                         .counts = "rows",
                         .takes_batch = false,
                         .unit_size = Workload::undivided,
                         .order = 3,
                         .work = [](double n, double) { return 2 * n * n * n; },
                         .footprint = gemm_footprint,
                         .fill_input = fill_with_reals,
                         .reference = gemm_reference<false>,
                         .tolerance = tolerance_of_sums};
    Workload transposed = plain;
    transposed.name = "gemm-nt";
    transposed.description = "the same with B transposed (NT)";
    transposed.reference = gemm_reference<true>;
    return {plain, transposed};
}

}  // namespace isoscope
