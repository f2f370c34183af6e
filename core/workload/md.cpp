#include "core/workload/md.hpp"

#include <array>

#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

/// A cubic lattice, a little shaken. At its faces the lists wrap around to atoms that are mostly out of reach.
void fill_md_input(const Problem& problem, std::span<std::byte> input) {
    const std::int64_t n = problem.n;
    const auto side = std::max<std::int64_t>(5, std::llround(std::ceil(std::cbrt(n))));
    in_precision(problem, [&]<class Real>(Real) {
        InputRandom random;
        const auto near = [&](std::int64_t place) {
            return static_cast<Real>(md::lattice_spacing * (static_cast<double>(place) + 0.04 * random.real()));
        };
        std::int64_t atom = 0;
        for (auto& place : next_array<std::array<Real, 4>>(input, n)) {
            place = {near(atom % side), near(atom / side % side), near(atom / side / side), 0};
            ++atom;
        }
    });
    for (int block = 0; block <= md::neighbours; ++block) {
        const std::int64_t step = block % 5 - 2 + side * (block / 5 % 5 - 2 + side * (block / 25 - 2));
        if (step == 0) continue;
        std::int64_t other = (step % n + n) % n;
        for (std::uint32_t& entry : next_array<std::uint32_t>(input, n)) {
            entry = static_cast<std::uint32_t>(other);
            other = other + 1 < n ? other + 1 : 0;
        }
    }
}

ErrorCheck md_reference(const Problem& problem, std::span<const std::byte> input) {
    return in_precision(problem, [&]<class Real>(Real) {
        const auto places = next_array<std::array<Real, 4>>(input, problem.n);
        const auto lists = next_array<std::uint32_t>(input, md::neighbours * problem.n);
        return sampled_check(problem, 3 * problem.n, 100 * std::int64_t{md::neighbours}, [&](std::int64_t index) {
            long double force = 0;
            for (std::int64_t at = index / 3; at < std::ssize(lists); at += problem.n) {
                std::array<long double, 3> d{};
                for (const int axis : {0, 1, 2})
                    d.at(axis) = static_cast<long double>(places[index / 3].at(axis)) - places[lists[at]].at(axis);
                if (const long double r = std::hypot(d[0], d[1], d[2]); r > 0 && r * r < md::cutoff_squared)
                    force += 24 * (2 * std::pow(r, -14) - std::pow(r, -8)) * d.at(index % 3);
            }
            return force;
        });
    });
}

}  // namespace

std::vector<Workload> md_workloads() {
    return {{.name = "md",
             .description = "Lennard-Jones forces; n counts atoms, with 124 neighbours each; work is 21·124·n",
             .counts = "atoms",
             .takes_batch = false,
             .unit_size = Workload::undivided,
             .work = [](double n, double) { return 21 * md::neighbours * n; },
             .footprint =
                 [](const Problem& problem) {
                     return Footprint{problem.bytes_of(4) + 4.0 * md::neighbours * static_cast<double>(problem.n),
                                      problem.bytes_of(3)};
                 },
             .fill_input = fill_md_input,
             .reference = md_reference,
             .tolerance = tolerance_of_sums}};
}

}  // namespace isoscope
