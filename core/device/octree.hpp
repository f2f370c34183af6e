// The tree of Barnes and Hut, laid out so that it is walked with no stack: a cell's contents follow it, and `next`
// leads past them. Every back end builds it on the host.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace isoscope {

template <class Real>
struct Octree {
    using Body = std::array<Real, 4>;
    struct Node {
        /// The centre of mass, and the mass.
        Body body;
        /// It counts as one body beyond this squared distance, which for a body is below zero.
        Real reach_squared;
        std::uint32_t next;
    };

    /// There are fewer than two nodes for each body.
    std::span<Node> nodes;
    /// The bodies along a Morton curve, where neighbours walk alike.
    std::span<std::uint32_t> order;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> keys = {};

    /// Returns the count of nodes. The tree is the same on one core as on all.
    std::uint32_t build(std::span<const Body> bodies, bool on_all_cores = false);
};

}  // namespace isoscope
