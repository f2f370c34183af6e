#include "core/workload/spmv.hpp"

#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

using spmv::mean_row_entries;

template <class Real, class Byte>
auto arrays_in(std::span<Byte> input, std::int64_t n) {
    return std::tuple{next_array<std::int64_t>(input, n + 1), next_array<Real>(input, mean_row_entries * n),
                      next_array<Real>(input, n), next_array<std::uint32_t>(input, mean_row_entries * n)};
}

void fill_spmv_input(const Problem& problem, std::span<std::byte> input) {
    in_precision(problem, [&]<class Real>(Real) {
        const auto [starts, values, x, columns] = arrays_in<Real>(input, problem.n);
        InputRandom random;
        // Each pair of rows has just twice the mean.
        for (std::int64_t row = 0; row <= problem.n; ++row) {
            const bool is_moved = row % 2 == 1 && row < problem.n;
            starts[row] = mean_row_entries * row + (is_moved ? std::lround(random.real() * mean_row_entries / 2) : 0);
        }
        for (const auto reals : {values, x})
            std::ranges::generate(reals, [&] { return static_cast<Real>(random.real()); });
        std::ranges::generate(columns, [&] { return random.below(problem.n); });
    });
}

ErrorCheck spmv_reference(const Problem& problem, std::span<const std::byte> input) {
    return in_precision(problem, [&]<class Real>(Real) {
        return sampled_check(problem, problem.n, mean_row_entries, [&](std::int64_t row) {
            const auto [starts, values, x, columns] = arrays_in<Real>(input, problem.n);
            long double sum = 0;
            for (std::int64_t at = starts[row]; at < starts[row + 1]; ++at)
                sum += static_cast<long double>(values[at]) * x[columns[at]];
            return sum;
        });
    });
}

Footprint spmv_footprint(const Problem& problem) {
    return {problem.bytes_of(mean_row_entries + 1) + static_cast<double>(problem.n) * (8 + 4 * mean_row_entries) + 8,
            problem.bytes_of(1)};
}

}  // namespace

std::vector<Workload> spmv_workloads() {
    return {{.name = "spmv",
             .description = "a sparse matrix times a vector; n counts rows, of 32 entries on average; work is 64·n",
             .counts = "rows",
             .takes_batch = false,
             .unit_size = Workload::undivided,
             .streams_memory = true,
             .work = [](double n, double) { return 2 * mean_row_entries * n; },
             .footprint = spmv_footprint,
             .fill_input = fill_spmv_input,
             .reference = spmv_reference}};
}

}  // namespace isoscope
