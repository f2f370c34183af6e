// Where a gather meets the models: its data from a work split, and its time added to theirs.
#pragma once

#include "core/analysis/gather/plan.hpp"
#include "core/analysis/hybrid/heterogeneous_scalability.hpp"

namespace isoscope {

/// The nodes that name a measured device share a problem by the best split, and each holds its part of the result.
/// The others hold nothing. Throws InputError if no node names one, or a device has no model.
Network with_split(Network network, const SoloModels& models, double size);

/// The period for a byte on each node, on the root and the first p − 1 other nodes, for p = 1, 2, 4 and so on.
std::vector<Estimate> periods_by_doubling(const Network& network, const GatherRequest& request,
                                          const std::stop_token& stop);

/// A hypercube whose n points of f32, shared equally, are then gathered in those periods.
std::shared_ptr<const Scalability> with_gather(std::shared_ptr<const Scalability> hypercube,
                                               std::vector<Estimate> periods, Ports ports);
/// A system whose devices' results are then gathered from the first node that names each. It has no runs to show.
std::shared_ptr<const Scalability> with_gather(const std::shared_ptr<const Heterogeneous>& system,
                                               const Network& network, Ports ports);

}  // namespace isoscope
