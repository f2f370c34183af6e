// Networks that are made from a few numbers, and how a network is named on a command line or in a view.
#pragma once

#include "core/import/formats/network_file.hpp"

namespace isoscope {

inline const std::vector<std::string> network_shapes{"hypercube", "mesh", "star", "tree", "clusters"};

/// `source` is a file, JSON itself, or SHAPE:NODES with any of `,data=` (bytes a node), `,bandwidth=`, `,latency=`,
/// `,spread=` and `,seed=`. Each link is slower than the bandwidth by a random factor of up to the spread. The root is
/// node 0. Throws InputError.
Network open_network(const std::string& source, const LinkSpeed& usual = {});

/// Where a corner of a hypercube is drawn.
std::pair<double, double> cube_corner(std::size_t corner);

}  // namespace isoscope
