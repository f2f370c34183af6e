#include "core/workload/fourier.hpp"

#include <cmath>

#include "core/base/size_kind.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

Footprint footprint(const Problem& problem, double plan_bytes_a_point) {
    const auto batch = static_cast<double>(problem.batch);
    return {batch * static_cast<double>(problem.input_bytes()),
            problem.placement == Placement::in_place ? 0 : batch * static_cast<double>(problem.output_bytes()),
            static_cast<double>(problem.n) * plan_bytes_a_point};
}

Footprint fft_footprint(const Problem& problem) {
    // Large prime factors go through convolutions of twice the length, with tables of their own.
    const bool has_tables = problem.proportions.empty() && size_kind(problem.n) == SizeKind::other;
    return footprint(problem, static_cast<double>(problem.complex_bytes()) * (has_tables ? 8 : 1));
}

/// In the spectrum of a real array, the bins at 0 and at side/2 along the last side are their own mirror images.
/// Libraries differ in what they make of any other input.
template <class Real>
void make_hermitian(const Problem& problem, std::span<std::complex<Real>> spectra) {
    Sides outer = problem.sides();
    const std::int64_t side = outer.back();
    outer.pop_back();
    const std::int64_t lines = product(outer);
    const std::int64_t width = side / 2 + 1;
    for (std::int64_t line = 0; line < lines; ++line) {
        const Sides place = place_of(line, outer);
        std::int64_t mirror = 0;
        for (std::size_t d = 0; d < outer.size(); ++d) mirror = mirror * outer[d] + (outer[d] - place[d]) % outer[d];
        for (std::int64_t first = 0; mirror <= line && first < problem.batch * lines; first += lines) {
            for (const std::int64_t k : {std::int64_t{0}, side % 2 == 0 ? side / 2 : 0}) {
                const auto other = spectra[(first + mirror) * width + k];
                spectra[(first + line) * width + k] = mirror == line ? other.real() : std::conj(other);
            }
        }
    }
}

void fill_fft_input(const Problem& problem, std::span<std::byte> input) {
    fill_with_reals(problem, input);
    if (problem.transform != TransformKind::c2r) return;
    in_precision(problem, [&]<class Real>(Real) {
        make_hermitian(problem, next_array<std::complex<Real>>(input, std::ssize(input) / (2 * sizeof(Real))));
    });
}

}  // namespace

Workload fft_workload() {
    return {.name = "fft",
            .description =
                "a batch of FFTs in one to three dimensions; n counts the points of one; work is 5·n·log2(n)·batch, "
                "and half that for real data",
            .divides_by_batch = true,
            .order = 1,
            .uses_fft_library = true,
            .takes_shape = true,
            .streams_memory = true,
            .work = [](double n, double batch) { return 5 * n * std::log2(std::max(n, 2.0)) * batch; },
            .footprint = fft_footprint,
            .fill_input = fill_fft_input,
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
