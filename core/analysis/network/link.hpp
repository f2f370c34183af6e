// The network that a user's program is predicted on.
#pragma once

#include "core/analysis/ranks/link_costs.hpp"

namespace isoscope {

/// In a `full` network every message takes one hop.
enum class Wiring { full, hypercube, mesh };
inline const Names wiring_names{"full", "hypercube", "mesh"};
/// "a hypercube"
std::string to_words(Wiring wiring);

struct Link {
    double latency_seconds = 0;
    double bytes_a_second = INFINITY;
    /// Where the values are from; empty if they were typed.
    std::string source = {};

    std::string words() const;
};

const Names& link_preset_names();
/// Empty for a name that is none of those.
std::optional<Link> link_preset(const std::string& name);
/// The costs must be for words of f32.
Link link_of(const LinkCosts& costs);

}  // namespace isoscope
