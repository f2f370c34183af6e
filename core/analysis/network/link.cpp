#include "core/analysis/network/link.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace isoscope {
namespace {

/// Round figures: a port's nominal rate, and the usual latency of MPI between two nodes.
const std::vector<Link> presets{{1e-6, 12.5e9, "infiniband-edr"}, {1e-6, 25e9, "infiniband-hdr"},
                                {1e-6, 50e9, "infiniband-ndr"},   {2e-6, 25e9, "slingshot-11"},
                                {20e-6, 1.25e9, "ethernet-10g"},  {50e-6, 125e6, "ethernet-1g"}};

}  // namespace

std::string to_words(Wiring wiring) {
    return std::array{"a switched network", "a hypercube", "a mesh"}.at(static_cast<std::size_t>(wiring));
}

std::string Link::words() const {
    return fmt::format("a latency of {} and {:.3g} GB/s{}", format_seconds(latency_seconds), bytes_a_second / 1e9,
                       source.empty() ? "" : " (" + source + ")");
}

const Names& link_preset_names() {
    static const Names names = [] {
        Names all;
        for (const Link& link : presets) all.push_back(link.source);
        return all;
    }();
    return names;
}

std::optional<Link> link_preset(const std::string& name) {
    const auto found = std::ranges::find(presets, lower(name), &Link::source);
    if (found == presets.end()) return std::nullopt;
    return Link{found->latency_seconds, found->bytes_a_second, "nominal for " + found->source};
}

Link link_of(const LinkCosts& costs) {
    return {costs.ts, costs.bytes_a_second(), costs.source};
}

}  // namespace isoscope
