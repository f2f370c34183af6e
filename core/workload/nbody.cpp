#include "core/workload/nbody.hpp"

#include <array>
#include <numbers>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/statistics.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

/// A Plummer sphere, without the hundredth of its mass that lies furthest out. It is dense in the middle, so a tree of
/// it is uneven.
void fill_bodies(const Problem& problem, std::span<std::byte> input) {
    in_precision(problem, [&]<class Real>(Real) {
        InputRandom random;
        for (auto& body : next_array<std::array<Real, 4>>(input, problem.n)) {
            const double radius = 1 / std::sqrt(std::pow(0.495 * random.real() + 0.4951, -2.0 / 3) - 1);
            const double height = random.real();
            const auto across = std::polar(radius * std::sqrt(1 - height * height), std::numbers::pi * random.real());
            body = {static_cast<Real>(across.real()), static_cast<Real>(across.imag()),
                    static_cast<Real>(radius * height), static_cast<Real>(1 / static_cast<double>(problem.n))};
        }
    });
}

std::array<long double, 3> acceleration(const Problem& problem, std::span<const std::byte> input, std::int64_t of) {
    return in_precision(problem, [&]<class Real>(Real) {
        const auto bodies = next_array<std::array<Real, 4>>(input, problem.n);
        std::array<long double, 3> sum{};
        for (const auto& other : bodies) {
            std::array<long double, 3> d{};
            for (const int axis : {0, 1, 2})
                d.at(axis) = static_cast<long double>(other.at(axis)) - bodies[of].at(axis);
            const long double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + nbody::softening_squared;
            const long double pull = other[3] / (square * std::sqrt(square));
            for (const int axis : {0, 1, 2}) sum.at(axis) += pull * d.at(axis);
        }
        return sum;
    });
}

ErrorCheck nbody_reference(const Problem& problem, std::span<const std::byte> input) {
    return sampled_check(problem, 3 * problem.n, problem.n,
                         [&](std::int64_t index) { return acceleration(problem, input, index / 3).at(index % 3); });
}

std::string judge_tree(const Problem& problem, const Buffers& buffers) {
    // The bodies are in random order already.
    const std::int64_t sampled = std::min<std::int64_t>(problem.n, 128);
    std::vector<double> errors;
    for (std::int64_t body = 0; body < sampled; ++body) {
        const auto exact = acceleration(problem, buffers.input, body);
        errors.push_back(in_precision(problem, [&]<class Real>(Real) {
            auto output = buffers.output;
            const auto found = next_array<std::array<Real, 3>>(output, problem.n)[body];
            const auto [x, y, z] = exact;
            const long double off = std::hypot(found[0] - x, found[1] - y, found[2] - z);
            return static_cast<double>(off == 0 ? 0 : off / std::hypot(x, y, z));
        }));
    }
    std::string text = fmt::format("median force error {:.2g}% at θ = {}", 100 * median(errors), nbody::theta);
    if (median(errors) > 0.01) throw RunError("the " + text + " is above 1%");
    return text;
}

}  // namespace

std::vector<Workload> nbody_workloads() {
    const Workload pairs{.name = "nbody-all-pairs",
                         .description = "gravity between all pairs; n counts bodies; work is 20·n²",
                         .counts = "bodies",
                         .takes_batch = false,
                         .unit_size = Workload::undivided,
                         .order = 2,
                         .takes_tiling = true,
                         .work = [](double n, double) { return 20 * n * n; },
                         .footprint =
                             [](const Problem& problem) {
                                 return Footprint{problem.bytes_of(4), problem.bytes_of(3)};
                             },
                         .fill_input = fill_bodies,
                         .reference = nbody_reference,
                         .tolerance = tolerance_of_sums};
    Workload tree = pairs;
    tree.name = "nbody-barnes-hut";
    tree.description = "the same by an octree with θ = 0.5, built anew in each run; work is n·log2(n) steps";
    tree.work_unit = "step";
    tree.order = 1;
    tree.work = [](double n, double) { return n * std::log2(std::max(n, 2.0)); };
    tree.footprint = [](const Problem& problem) {
        return Footprint{problem.bytes_of(4), problem.bytes_of(3), problem.bytes_of(20)};
    };
    tree.tolerance = [](Precision) { return 0.03; };
    tree.judge = judge_tree;
    return {pairs, tree};
}

}  // namespace isoscope
