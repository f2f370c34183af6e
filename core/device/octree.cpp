#include "core/device/octree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <thread>

#include <boost/sort/block_indirect_sort/block_indirect_sort.hpp>

#include "core/base/parallel.hpp"
#include "core/workload/nbody.hpp"

namespace isoscope {
namespace {

constexpr int depth = 21;
constexpr std::size_t most_leaf_bodies = 8;

/// Puts two zeros after each of 21 bits.
std::uint64_t spread_out(std::uint64_t bits) {
    bits = (bits | bits << 32U) & 0x1F00000000FFFFU;
    bits = (bits | bits << 16U) & 0x1F0000FF0000FFU;
    bits = (bits | bits << 8U) & 0x100F00F00F00F00FU;
    bits = (bits | bits << 4U) & 0x10C30C30C30C30C3U;
    return (bits | bits << 2U) & 0x1249249249249249U;
}

using Keys = std::span<const std::pair<std::uint64_t, std::uint32_t>>;
/// A cell's moments, and its mass.
using Sums = std::array<double, 4>;

/// How many levels above the finest the smallest cell lies that holds all the keys.
int levels_of(Keys keys) {
    return (static_cast<int>(std::bit_width(keys.front().first ^ keys.back().first)) + 2) / 3;
}

template <class Visit>
void for_each_child(Keys keys, const Visit& visit) {
    const int levels = levels_of(keys);
    const bool is_leaf = keys.size() <= most_leaf_bodies || levels == 0;
    while (!keys.empty()) {
        const auto is_with_first = [&](const auto& key) {
            return (key.first ^ keys[0].first) >> (3 * (levels - 1)) == 0;
        };
        const std::size_t inside = is_leaf ? 1 : std::ranges::partition_point(keys, is_with_first) - keys.begin();
        visit(keys.first(inside));
        keys = keys.subspan(inside);
    }
}

std::uint32_t count_nodes(Keys keys) {
    std::uint32_t count = 1;
    if (keys.size() > 1) for_each_child(keys, [&](Keys child) { count += count_nodes(child); });
    return count;
}

/// A subtree that one thread builds.
struct Branch {
    Keys keys;
    /// The cells above it that come between it and the branch before.
    std::uint32_t cells_before = 0;
    std::uint32_t first = 0;
    std::uint32_t nodes = 0;
    Sums sums = {};
};

/// The last branch is the one that is being looked for.
void find_branches(Keys keys, std::size_t most_bodies, std::vector<Branch>& branches) {
    if (keys.size() <= most_bodies) {
        branches.back().keys = keys;
        branches.emplace_back();
        return;
    }
    ++branches.back().cells_before;
    for_each_child(keys, [&](Keys child) { find_branches(child, most_bodies, branches); });
}

template <class Real>
struct Builder {
    Sums add(Keys keys) {
        if (!built.empty() && keys.size() == built.front().keys.size()) {
            const Branch& branch = built.front();
            built = built.subspan(1);
            count += branch.nodes;
            return branch.sums;
        }
        auto& node = nodes[count++];
        if (keys.size() == 1) {
            node = {bodies[keys[0].second], -1, count};
            const double mass = node.body[3];
            return {mass * node.body[0], mass * node.body[1], mass * node.body[2], mass};
        }
        Sums sums{};
        for_each_child(keys, [&](Keys child) { std::ranges::transform(sums, add(child), sums.begin(), std::plus()); });
        for (const int axis : {0, 1, 2}) node.body.at(axis) = static_cast<Real>(sums.at(axis) / sums[3]);
        node.body[3] = static_cast<Real>(sums[3]);
        const double reach = std::ldexp(side, levels_of(keys) - depth) / nbody::theta;
        node.reach_squared = static_cast<Real>(reach * reach);
        node.next = count;
        return sums;
    }

    std::span<const typename Octree<Real>::Body> bodies;
    std::span<typename Octree<Real>::Node> nodes;
    double side;
    std::uint32_t count = 0;
    /// Branches that are in place already, in their order.
    std::span<const Branch> built = {};
};

/// Builds the subtrees on all cores, and returns them.
template <class Real>
std::vector<Branch> build_branches(const Builder<Real>& blank, Keys keys, std::span<std::uint32_t> order) {
    std::vector<Branch> branches(1);
    find_branches(keys, keys.size() / 128, branches);
    branches.pop_back();
    in_parallel(branches.size(), [&](std::size_t i) {
        branches[i].nodes = count_nodes(branches[i].keys);
        std::ranges::transform(branches[i].keys, order.begin() + (branches[i].keys.begin() - keys.begin()),
                               [](const auto& key) { return key.second; });
    });
    for (std::uint32_t end = 0; Branch & branch : branches) {
        branch.first = end + branch.cells_before;
        end = branch.first + branch.nodes;
    }
    in_parallel(branches.size(), [&](std::size_t i) {
        Builder<Real> builder = blank;
        builder.count = branches[i].first;
        branches[i].sums = builder.add(branches[i].keys);
    });
    return branches;
}

}  // namespace

template <class Real>
std::uint32_t Octree<Real>::build(std::span<const Body> bodies, bool on_all_cores) {
    // Starting threads costs more than a small tree does.
    const std::size_t parts =
        on_all_cores && bodies.size() >= 1 << 15 ? std::max(1U, std::thread::hardware_concurrency()) : 1;
    const auto first_of = [&](std::size_t part) { return bodies.size() * part / parts; };
    Real low = bodies[0][0];
    Real high = low;
    for (const Body& body : bodies) {
        low = std::min(low, std::min({body[0], body[1], body[2]}));
        high = std::max(high, std::max({body[0], body[1], body[2]}));
    }
    const double side = (static_cast<double>(high) - low) * (1 + 1e-6) + 1e-30;
    keys.resize(bodies.size());
    in_parallel(parts, [&](std::size_t part) {
        for (std::size_t i = first_of(part); i < first_of(part + 1); ++i) {
            keys[i] = {0, i};
            for (const unsigned axis : {0U, 1U, 2U}) {
                const double place = (static_cast<double>(bodies[i].at(axis)) - low) / side * (1 << depth);
                keys[i].first |= spread_out(static_cast<std::uint64_t>(place)) << axis;
            }
        }
    });
    boost::sort::block_indirect_sort(keys.begin(), keys.end(), static_cast<std::uint32_t>(parts));
    Builder<Real> builder{bodies, nodes, side};
    const auto branches = parts > 1 ? build_branches(builder, keys, order) : std::vector<Branch>{};
    if (parts == 1) std::ranges::transform(keys, order.begin(), [](const auto& key) { return key.second; });
    builder.built = branches;
    builder.add(keys);
    return builder.count;
}

template struct Octree<float>;
template struct Octree<double>;

}  // namespace isoscope
