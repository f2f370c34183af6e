// The transforms that run on MPI ranks, and the messages that they send. The programs and their model both read the
// sizes of messages from here.
#pragma once

#include "core/workload/grid_plan.hpp"

namespace isoscope {

using RankAlgorithm = Distribution::Algorithm;

/// The workload that times an algorithm's local stages; null if there is none.
const Workload* muted_workload(RankAlgorithm algorithm);

/// The grid that slabs or pencils run on. `asked` is the parameter `grid`.
RankGrid grid_of(const Problem& problem, int ranks, const std::string& asked, std::optional<MessageCosts> costs = {});

/// Why a problem cannot run on that many ranks; empty if it can.
std::string rank_objection(const Problem& problem, int ranks, const std::string& grid = {});

/// The smallest divisor of `whole` that is at least `least`, or `whole` itself.
std::int64_t divisor_from(std::int64_t whole, std::int64_t least);

/// The points that a message of binary exchange or of the transpose should carry. Their data goes in such pieces, so
/// that one travels while the last is worked on, in the cache.
std::int64_t piece_points(RankAlgorithm algorithm, Precision precision, double ranks);

/// All of one 1-D transform's. `ranks` is a power of two.
std::vector<MessageSet> messages_of(RankAlgorithm algorithm, Precision precision, double n, double ranks);

/// In one dimension: a rank's stages of communication, and whom it swaps data with in one of them.
int stage_count(RankAlgorithm algorithm, int ranks);
int partner_in(RankAlgorithm algorithm, int ranks, int stage, int rank);

}  // namespace isoscope
