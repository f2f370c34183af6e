// The input of a 3-D transform on ranks, and the check of its result. Each rank sums its own box's terms of a few bins,
// from input that it makes afresh, so only those sums travel.
#include "core/cluster/box_transform.hpp"
#include "core/cluster/rank_input.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

/// One plane of a box.
template <class Real>
std::vector<std::complex<Real>> input_plane(const Problem& problem, const Box& box, std::int64_t plane) {
    const Sides sides = problem.sides();
    std::vector<std::complex<Real>> points;
    for (std::int64_t line = 0; line < box.sides[1]; ++line) {
        const std::int64_t first = ((box.first[0] + plane) * sides[1] + box.first[1] + line) * sides[2];
        for (std::int64_t k = 0; k < sides[2]; ++k) {
            const auto point = input_point<Real>(first + k);
            points.push_back(problem.is_real() ? point.real() : point);
        }
    }
    return points;
}

template <class Real>
std::span<std::complex<Real>> output_of(const BoxTransform& transform) {
    return {reinterpret_cast<std::complex<Real>*>(transform.output),
            static_cast<std::size_t>(product(transform.output_box.sides))};
}

template <class Real>
void fill_boxes(const Problem& problem, const BoxTransform& transform) {
    const Box& box = transform.input_box;
    for (std::int64_t plane = 0; plane < box.sides[0]; ++plane) {
        for (std::int64_t i = 0; const auto point : input_plane<Real>(problem, box, plane)) {
            std::byte* line = transform.input + (plane * box.sides[1] + i / box.sides[2]) * transform.input_pitch;
            const std::int64_t k = i++ % box.sides[2];
            if (problem.is_real()) {
                reinterpret_cast<Real*>(line)[k] = point.real();
            } else {
                reinterpret_cast<std::complex<Real>*>(line)[k] = point;
            }
        }
    }
    std::ranges::fill(output_of<Real>(transform), NAN);
}

/// 0 on a rank that does not hold it.
template <class Real>
std::complex<Real> own_bin(const BoxTransform& transform, const Sides& bin) {
    const auto& [first, sides] = transform.output_box;
    std::int64_t index = 0;
    for (const int d : {1, 0, 2}) {
        if (bin[d] < first[d] || bin[d] >= first[d] + sides[d]) return {};
        index = index * sides[d] + bin[d] - first[d];
    }
    return output_of<Real>(transform)[index];
}

template <class Real>
long double output_energy(const Problem& problem, const BoxTransform& transform) {
    const Box& box = transform.output_box;
    const std::int64_t side = problem.sides()[2];
    long double energy = 0;
    for (std::int64_t k = 0; const std::complex<long double> bin : output_of<Real>(transform)) {
        energy += (problem.is_real() ? mirror_weight(box.first[2] + k, side) : 1) *
                  (bin.real() * bin.real() + bin.imag() * bin.imag());
        if (++k == box.sides[2]) k = 0;
    }
    return energy;
}

template <class Real>
double box_error(const Problem& problem, const BoxTransform& transform) {
    const Sides spectrum = problem.spectrum_sides();
    std::vector<Sides> bins;
    for (const std::int64_t index : sampled_outputs(product(spectrum), problem.n))
        bins.push_back(place_of(index, spectrum));
    std::vector<std::complex<long double>> expected(bins.size());
    long double input_energy = 0;
    for (std::int64_t plane = 0; plane < transform.input_box.sides[0]; ++plane) {
        const auto points = input_plane<Real>(problem, transform.input_box, plane);
        Box box = transform.input_box;
        box.first[0] += plane;
        box.sides[0] = 1;
        for (std::size_t i = 0; i < bins.size(); ++i)
            expected[i] += partial_bin<std::complex<Real>>(points, box, bins[i], problem.sides());
        for (const std::complex<long double> point : points)
            input_energy += point.real() * point.real() + point.imag() * point.imag();
    }
    std::vector<long double> sums;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        const auto got = own_bin<Real>(transform, bins[i]);
        sums.insert(sums.end(), {expected[i].real(), expected[i].imag(), got.real(), got.imag()});
    }
    return error_over_ranks(sums, input_energy * problem.n, output_energy<Real>(problem, transform));
}

}  // namespace

CheckedRun checked_boxes(const Problem& problem, const std::shared_ptr<BoxTransform>& transform) {
    return in_precision(problem, [&]<class Real>(Real) {
        fill_boxes<Real>(problem, *transform);
        return CheckedRun{[=] { transform->run(); }, [=] { return box_error<Real>(problem, *transform); },
                          transform->plan_seconds};
    });
}

}  // namespace isoscope
