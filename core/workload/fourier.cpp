#include "core/workload/fourier.hpp"

#include <cmath>

#include "core/base/size_kind.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

Footprint footprint(const Problem& problem, double plan_bytes_a_point) {
    const auto n = static_cast<double>(problem.n);
    const double bytes = n * static_cast<double>(problem.batch) * static_cast<double>(problem.complex_bytes());
    return {bytes, problem.placement == Placement::in_place ? 0 : bytes, n * plan_bytes_a_point};
}

Footprint fft_footprint(const Problem& problem) {
    // Large prime factors go through convolutions of twice the length, with tables of their own.
    return footprint(problem,
                     static_cast<double>(problem.complex_bytes()) * (size_kind(problem.n) == SizeKind::other ? 8 : 1));
}

}  // namespace

Workload fft_workload() {
    return {.name = "fft",
            .description = "a batch of 1-D complex FFTs; n counts the points of one; work is 5·n·log2(n)·batch",
            .divides_by_batch = true,
            .order = 1,
            .uses_fft_library = true,
            .streams_memory = true,
            .work = [](double n, double batch) { return 5 * n * std::log2(std::max(n, 2.0)) * batch; },
            .footprint = fft_footprint,
            .fill_input = fill_with_reals,
            .reference = fourier_reference};
}

Workload dft_workload() {
    return {.name = "dft",
            .description = "the direct transform, divided by output bins; n counts its points; work is 8·n²·batch",
            .order = 2,
            .work = [](double n, double batch) { return 8 * n * n * batch; },
            .footprint = [](const Problem& problem) { return footprint(problem, 16); },
            .fill_input = fill_with_reals,
            .reference = fourier_reference};
}

std::vector<Workload> fourier_workloads() {
    return {fft_workload(), dft_workload()};
}

}  // namespace isoscope
