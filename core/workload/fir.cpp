#include "core/workload/fir.hpp"

#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

ErrorCheck fir_reference(const Problem& problem, std::span<const std::byte> input) {
    return in_precision(problem, [&]<class Real>(Real) {
        const auto h = next_array<Real>(input, fir::taps);
        const auto x = next_array<Real>(input, problem.n + fir::taps - 1);
        return sampled_check(problem, problem.n, fir::taps, [&](std::int64_t index) {
            long double sum = 0;
            for (int k = 0; k < fir::taps; ++k) sum += static_cast<long double>(h[k]) * x[index + fir::taps - 1 - k];
            return sum;
        });
    });
}

}  // namespace

std::vector<Workload> fir_workloads() {
    return {
        {.name = "fir",
         .description = "a filter of 64 taps, in 16 passes between host and device; n counts samples; work is 128·n",
         .counts = "samples",
         .takes_batch = false,
         .unit_size = Workload::undivided,
         .work = [](double n, double) { return 2 * fir::taps * n; },
         .footprint =
             [](const Problem& problem) {
                 return Footprint{
                     problem.bytes_of(1) + (2.0 * fir::taps - 1) * static_cast<double>(problem.real_bytes()),
                     problem.bytes_of(1)};
             },
         .fill_input = fill_with_reals,
         .reference = fir_reference}};
}

}  // namespace isoscope
