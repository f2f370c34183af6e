#include "core/analysis/gather/shapes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <random>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/import/formats/formats.hpp"

namespace isoscope {
namespace {

/// The part of the bandwidth that joins two nodes, of which `a` comes first; 0 if nothing does.
double joint(const std::string& shape, std::size_t side, std::size_t a, std::size_t b) {
    if (shape == "hypercube") return std::has_single_bit(a ^ b) ? 1 : 0;
    if (shape == "mesh") return a + side == b || (a + 1 == b && b % side > 0) ? 1 : 0;
    if (shape == "star") return a == 0 ? 1 : 0;
    if (shape == "tree") return a == (b - 1) / 2 ? 1 : 0;
    return a / side == b / side ? 1 : a % side == 0 && b % side == 0 ? 0.1 : 0;
}

Network shaped(const std::string& shape, std::size_t count, const std::map<std::string, double>& numbers) {
    if (shape == "hypercube" && !std::has_single_bit(count))
        throw InputError(fmt::format("a hypercube needs its nodes to be a power of 2, not {}", count));
    if (numbers.at("spread") < 1) throw InputError("the spread must be at least 1");
    const auto side = static_cast<std::size_t>(std::ceil(std::sqrt(count)));
    std::mt19937_64 random(std::bit_cast<std::uint64_t>(numbers.at("seed")));
    Network network;
    for (std::size_t b = 0; b < count; ++b) {
        auto& node = network.nodes.emplace_back(Network::Node{std::to_string(b), numbers.at("data")});
        if (shape == "hypercube") std::tie(node.x, node.y) = cube_corner(b);
        if (shape == "mesh") std::tie(node.x, node.y) = std::pair(b % side, b / side);
        for (std::size_t a = 0; a < b; ++a) {
            const double part = joint(shape, side, a, b);
            if (part == 0) continue;
            const double slower = std::pow(numbers.at("spread"), static_cast<double>(random()) * 0x1p-64);
            network.links.push_back({a, b, part * numbers.at("bandwidth") / slower, numbers.at("latency")});
        }
    }
    check_network(network);
    return network;
}

}  // namespace

Network open_network(const std::string& source, const LinkSpeed& usual) {
    if (source.empty()) throw InputError("there is no network: build one on the Gather page, or name one");
    if (source.starts_with('{')) return parse_network(source, "the network", usual);
    if (std::ranges::count(network_shapes, source) > 0 && !std::filesystem::exists(source))
        throw InputError(fmt::format("give the shape its nodes, as in {}:16", source));
    const std::size_t colon = source.find(':');
    if (std::error_code ignored; colon == std::string::npos || source.find('/') != std::string::npos ||
                                 source.ends_with(".json") || std::filesystem::exists(source, ignored))
        return parse_network(read_text(source), source, usual);
    const auto parts = split(source.substr(colon + 1), ',');
    std::map<std::string, double> numbers{{"data", 1e6},
                                          {"bandwidth", std::isnan(usual.bytes_a_second) ? 1e9 : usual.bytes_a_second},
                                          {"latency", usual.latency_seconds},
                                          {"spread", 1},
                                          {"seed", 1}};
    for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
        const auto sides = split(*part, '=');
        const std::string name =
            one_of(sides.front(), {"data", "bandwidth", "latency", "spread", "seed"}, "setting of a shape");
        numbers[name] = parse_real(sides.size() == 2 ? sides.back() : "", name);
    }
    const double count = parse_real(parts.front(), "nodes");
    check_network_size(count, 0);
    if (count != std::floor(count)) throw InputError("the nodes must be a whole number, not " + parts.front());
    return shaped(one_of(source.substr(0, colon), network_shapes, "shape"), static_cast<std::size_t>(count), numbers);
}

std::pair<double, double> cube_corner(std::size_t corner) {
    // A cube in perspective; then copies of all that came before, in turn beside and above it, and a little askew so
    // that their links do not lie on each other.
    std::array<double, 2> place{};
    std::array<double, 2> extent{};
    for (std::size_t bit = 0; corner >> bit > 0; ++bit) {
        std::array<double, 2> step = bit == 0   ? std::array{1.0, 0.0}
                                     : bit == 1 ? std::array{0.0, 1.0}
                                                : std::array{0.48, 0.4};
        if (bit > 2) {
            const std::size_t along = (bit + 1) % 2;
            step[along] = extent[along] + 0.6;
            step[1 - along] = along == 0 ? -0.2 : 0.24;
        }
        for (const std::size_t axis : {0, 1}) {
            extent[axis] += std::abs(step[axis]);
            place[axis] += (corner >> bit & 1) != 0 ? step[axis] : 0;
        }
    }
    return {place[0], place[1]};
}

}  // namespace isoscope
