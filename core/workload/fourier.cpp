#include "core/workload/fourier.hpp"

#include <cmath>
#include <random>

#include "core/workload/fourier_reference.hpp"

namespace isoscope {
namespace {

template <class Real>
void fill_random(std::span<std::byte> bytes) {
    // A 64-bit linear congruential generator fills gigabytes quickly, and only its good high bits are used.
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0> random;
    for (Real& value : std::span(reinterpret_cast<Real*>(bytes.data()), bytes.size() / sizeof(Real))) {
        value = static_cast<Real>(static_cast<std::int64_t>(random())) * static_cast<Real>(0x1p-63);
    }
}

void fill_input(const Problem& problem, std::span<std::byte> input) {
    problem.precision == Precision::f32 ? fill_random<float>(input) : fill_random<double>(input);
}

Footprint footprint(const Problem& problem, double plan_bytes_a_point) {
    const auto n = static_cast<double>(problem.n);
    const double bytes = n * static_cast<double>(problem.batch) * static_cast<double>(problem.complex_bytes());
    return {bytes, problem.placement == Placement::in_place ? 0 : bytes, n * plan_bytes_a_point};
}

Footprint fft_footprint(const Problem& problem) {
    std::int64_t rest = problem.n;
    for (const int factor : {2, 3, 5, 7}) {
        while (rest % factor == 0) rest /= factor;
    }
    // Large prime factors go through convolutions of twice the length, with tables of their own.
    return footprint(problem, static_cast<double>(problem.complex_bytes()) * (rest == 1 ? 1 : 8));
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
            .fill_input = fill_input,
            .reference = fourier_reference};
}

Workload dft_workload() {
    return {.name = "dft",
            .description = "the direct transform, divided by output bins; n counts its points; work is 8·n²·batch",
            .order = 2,
            .work = [](double n, double batch) { return 8 * n * n * batch; },
            .footprint = [](const Problem& problem) { return footprint(problem, 16); },
            .fill_input = fill_input,
            .reference = fourier_reference};
}

}  // namespace isoscope
