// Growing and shrinking a network. A new node or link is like the last one.
#pragma once

#include "core/study/network.hpp"

namespace isoscope {

/// With a link to `beside`.
void add_node(Network& network, std::size_t beside);
/// Between the first two nodes that have none. Throws InputError if all have.
void add_link(Network& network);
/// With its links. Throws InputError for the root.
void remove_node(Network& network, std::size_t node);

}  // namespace isoscope
