#include "core/workload/fourier_reference.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include "core/base/parallel.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

using Exact = std::complex<long double>;

/// exp(−2πi·jk/n) for `count` values of j, from `first` on and `step` apart.
std::vector<Exact> roots_along(std::int64_t first, std::int64_t step, std::int64_t count, std::int64_t k,
                               std::int64_t n) {
    std::vector<Exact> roots;
    for (std::int64_t i = 0; i < count; ++i) {
        // Reducing the phase in integers keeps it exact at any size.
        const auto phase = static_cast<std::int64_t>(static_cast<__int128>(first + i * step) * k % n);
        roots.push_back(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * phase / n));
    }
    return roots;
}

/// Sums values along one side, each times its root. Blocks of √count need 2·√count sines in place of count.
class LineSum {
public:
    LineSum(std::int64_t first, std::int64_t count, std::int64_t k, std::int64_t n)
        : count_(count),
          block_(static_cast<std::int64_t>(std::ceil(std::sqrt(count + 1024)))),
          fine_(roots_along(0, 1, std::min(block_, count), k, n)),
          coarse_(roots_along(first, block_, (count + block_ - 1) / block_, k, n)) {}

    template <class ValueAt>
    Exact of(const ValueAt& value_at) const {
        Exact total;
        for (std::int64_t start = 0; start < count_; start += block_) {
            long double re = 0;
            long double im = 0;
            for (std::int64_t j = 0; j < std::min(block_, count_ - start); ++j) {
                const auto x = value_at(start + j);
                re += std::real(x) * fine_[j].real() - std::imag(x) * fine_[j].imag();
                im += std::real(x) * fine_[j].imag() + std::imag(x) * fine_[j].real();
            }
            total += Exact(re, im) * coarse_[start / block_];
        }
        return total;
    }

private:
    std::int64_t count_;
    std::int64_t block_;
    std::vector<Exact> fine_;
    std::vector<Exact> coarse_;
};

/// The sum over an array with the sides `extents`, which is a sum over its first side of sums over the others.
template <class ValueAt>
Exact nested_sum(std::span<const LineSum> lines, std::span<const std::int64_t> extents, std::int64_t start,
                 const ValueAt& value_at) {
    if (lines.size() == 1) return lines[0].of([&](std::int64_t j) { return value_at(start + j, j); });
    const std::int64_t inner = product(extents.subspan(1));
    return lines[0].of(
        [&](std::int64_t j) { return nested_sum(lines.subspan(1), extents.subspan(1), start + j * inner, value_at); });
}

/// `value_at` takes a point's index in the box, and its place along the box's last side.
template <class ValueAt>
Exact box_sum(const Box& box, const Sides& bin, const Sides& sides, const ValueAt& value_at) {
    std::vector<LineSum> lines;
    for (std::size_t d = 0; d < sides.size(); ++d) lines.emplace_back(box.first[d], box.sides[d], bin[d], sides[d]);
    return nested_sum(lines, box.sides, 0, value_at);
}

/// One transform's input or output.
template <class Real>
struct Signal {
    std::span<const Real> reals;
    Sides sides;
    bool is_complex;
    /// The last side of the whole spectrum, if this is half of one; otherwise 0.
    std::int64_t whole_side;

    std::int64_t count() const { return std::ssize(reals) / (is_complex ? 2 : 1); }
    std::complex<Real> at(std::int64_t i) const {
        return is_complex ? std::complex(reals[2 * i], reals[2 * i + 1]) : std::complex(reals[i]);
    }
    Real weight(std::int64_t column) const { return whole_side > 0 ? mirror_weight(column, whole_side) : 1; }

    /// Of the whole batch.
    long double energy() const {
        constexpr std::int64_t part = 1 << 20;
        std::vector<long double> sums((count() + part - 1) / part);
        in_parallel(sums.size(), [&](std::size_t index) {
            const auto first = static_cast<std::int64_t>(index) * part;
            long double sum = 0;
            for (std::int64_t i = first, column = i % sides.back(); i < std::min(first + part, count()); ++i) {
                const Exact value = at(i);
                sum += weight(column) * (value.real() * value.real() + value.imag() * value.imag());
                if (++column == sides.back()) column = 0;
            }
            sums[index] = sum;
        });
        return std::reduce(sums.begin(), sums.end());
    }
};

template <class Real>
Signal<Real> signal_of(const Problem& problem, std::span<const std::byte> bytes, bool is_output) {
    const bool is_half = problem.transform == (is_output ? TransformKind::r2c : TransformKind::c2r);
    return {next_array<Real>(bytes, std::ssize(bytes) / sizeof(Real)),
            is_half ? problem.spectrum_sides() : problem.sides(), is_half || !problem.is_real(),
            is_half ? problem.sides().back() : 0};
}

/// An output of the transform whose input starts at the point `first`.
template <class Real>
Exact exact_output(const Problem& problem, const Signal<Real>& x, std::int64_t first, Sides place) {
    const Sides sides = problem.sides();
    const bool is_inverse = problem.transform == TransformKind::c2r;
    for (std::size_t d = 0; is_inverse && d < sides.size(); ++d) place[d] = sides[d] - place[d];
    const Exact sum = box_sum({Sides(sides.size()), x.sides}, place, sides,
                              [&](std::int64_t i, std::int64_t column) { return x.weight(column) * x.at(first + i); });
    return is_inverse ? sum.real() : sum;
}

template <class Real>
ErrorCheck sampled_reference(const Problem& problem, std::span<const std::byte> input) {
    const auto x = signal_of<Real>(problem, input, false);
    const Sides output_sides = signal_of<Real>(problem, {}, true).sides;
    const std::int64_t outputs = product(output_sides);
    const auto indices = sampled_outputs(outputs * problem.batch, problem.n);
    std::vector<Exact> expected(indices.size());
    in_parallel(indices.size(), [&](std::size_t i) {
        expected[i] = exact_output(problem, x, indices[i] / outputs * product(x.sides),
                                   place_of(indices[i] % outputs, output_sides));
    });
    return [=, energy = x.energy() * problem.n](std::span<const std::byte> output) -> double {
        const auto y = signal_of<Real>(problem, output, true);
        // The lengths of two vectors differ by no more than the distance between them.
        const auto least_error = static_cast<double>(std::abs(std::sqrt(y.energy() / energy) - 1));
        if (!std::isfinite(least_error)) return NAN;
        long double distance = 0;
        long double length = 0;
        for (std::size_t i = 0; i < indices.size(); ++i) {
            distance += std::norm(Exact(y.at(indices[i])) - expected[i]);
            length += std::norm(expected[i]);
        }
        return std::max(least_error, static_cast<double>(std::sqrt(distance / length)));
    };
}

}  // namespace

Sides place_of(std::int64_t index, const Sides& sides) {
    Sides place(sides.size());
    for (std::size_t d = sides.size(); d-- > 0; index /= sides[d]) place[d] = index % sides[d];
    return place;
}

template <class Value>
Exact partial_bin(std::span<const Value> x, const Box& box, const Sides& bin, const Sides& sides) {
    return box_sum(box, bin, sides, [&](std::int64_t i, std::int64_t) { return x[i]; });
}

template Exact partial_bin(std::span<const std::complex<float>>, const Box&, const Sides&, const Sides&);
template Exact partial_bin(std::span<const std::complex<double>>, const Box&, const Sides&, const Sides&);

std::vector<std::int64_t> sampled_outputs(std::int64_t outputs, std::int64_t n) {
    constexpr std::int64_t terms_to_sum = 1 << 22;
    const std::int64_t count = std::min(outputs, std::clamp<std::int64_t>(terms_to_sum / n, 16, 512));
    std::mt19937_64 random(n);
    std::vector<std::int64_t> indices;
    for (std::int64_t i = 0; i < count; ++i) {
        indices.push_back(std::uniform_int_distribution(outputs * i / count, outputs * (i + 1) / count - 1)(random));
    }
    if (indices.front() != 0) indices.push_back(0);
    if (indices[count - 1] != outputs - 1) indices.push_back(outputs - 1);
    return indices;
}

ErrorCheck fourier_reference(const Problem& problem, std::span<const std::byte> input) {
    return in_precision(problem, [&]<class Real>(Real) { return sampled_reference<Real>(problem, input); });
}

}  // namespace isoscope
