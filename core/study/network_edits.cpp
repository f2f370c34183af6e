#include "core/study/network_edits.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace isoscope {
namespace {

Network::Link usual_link(const Network& network, std::size_t from, std::size_t to) {
    const Network::Link like = network.links.empty() ? Network::Link{.bytes_a_second = 1e9} : network.links.back();
    return {from, to, like.bytes_a_second, like.latency_seconds};
}

}  // namespace

void add_node(Network& network, std::size_t beside) {
    std::size_t number = network.nodes.size();
    while (std::ranges::count(network.nodes, std::to_string(number), &Network::Node::name) > 0) ++number;
    network.links.push_back(usual_link(network, beside, network.nodes.size()));
    network.nodes.push_back({std::to_string(number), network.nodes.back().bytes});
}

void add_link(Network& network) {
    for (std::size_t from = 0; from < network.nodes.size(); ++from) {
        const auto hops = network.hops(from);
        const auto far = std::ranges::find_if(hops, [](int count) { return count < 0 || count > 1; });
        if (far != hops.end()) return network.links.push_back(usual_link(network, from, far - hops.begin()));
    }
    throw InputError("every two nodes have a link already");
}

void remove_node(Network& network, std::size_t node) {
    if (node == network.root) throw InputError("make another node the root first");
    network.nodes.erase(network.nodes.begin() + static_cast<std::ptrdiff_t>(node));
    std::erase_if(network.links, [&](const Network::Link& link) { return link.from == node || link.to == node; });
    const auto renumber = [&](std::size_t& index) { index -= index > node ? 1 : 0; };
    renumber(network.root);
    for (Network::Link& link : network.links) {
        renumber(link.from);
        renumber(link.to);
    }
}

}  // namespace isoscope
