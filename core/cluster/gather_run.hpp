// Carries a gather out, with a rank for each node. A node sends its own bytes and then those that it got, in order.
#pragma once

#include "core/cluster/ranks.hpp"
#include "core/import/formats/network_file.hpp"
#include "core/measure/sampler.hpp"

namespace isoscope {

/// Where every byte of a script goes. Simulated ranks share one.
class GatherRoutes {
public:
    /// Throws InputError unless the messages, in their order, bring just all the data to the root.
    explicit GatherRoutes(GatherScript script);

    /// Every rank calls it, and the root's result has the bytes. Throws RunError there if one of them is wrong.
    GatherRun carry_out(Ranks& ranks, const SamplingRule& rule) const;

private:
    /// A message, and where it lies in its sender's buffer and in its receiver's.
    struct Parcel {
        std::size_t order, from, to, bytes, sent_at, received_at;
    };
    struct Node {
        std::size_t own_bytes = 0;
        std::size_t all_bytes = 0;
        std::vector<Parcel> sent = {};
        std::vector<Parcel> received = {};
    };

    void run_once(Ranks& ranks, std::span<std::byte> buffer) const;
    /// Traces bytes that a node had at `offset` back to the nodes that they came from.
    void verify(std::size_t node, std::size_t offset, std::span<const std::byte> bytes) const;

    GatherScript script_;
    std::vector<Node> nodes_;
};

}  // namespace isoscope
