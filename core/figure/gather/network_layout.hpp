#pragma once

#include "core/figure/diagram.hpp"
#include "core/study/network.hpp"

namespace isoscope {

/// At their own places, if all have one. Otherwise distances on the page follow the hops between the nodes as nearly
/// as they can, by stress majorisation.
std::vector<Diagram::Node> placed_nodes(const Network& network);

}  // namespace isoscope
