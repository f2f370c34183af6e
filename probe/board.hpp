// The ranks of one node show each other, in shared memory, how long they have worked. The part of a call during which a
// partner was still at work is waiting for a later rank, and only the rest is communication. No message is added.
#pragma once

#include <array>
#include <span>

namespace isoscope::probe {

void open_board(int rank, int ranks);
/// This rank's working time so far, as of its last call.
double own_working_seconds();

/// Lasts for one call of MPI.
class PartnerWatch {
public:
    /// `partners` are ranks of the world.
    PartnerWatch(std::span<const int> partners, double start);
    /// The seconds of waiting. A poll returns at once, so all of it is waiting if any partner is at work.
    double finish(double end, bool is_poll);

private:
    struct Seen {
        int rank;
        double worked;
        double waited;
    };
    std::array<Seen, 256> seen_;
    std::size_t count_ = 0;
    double start_;
};

}  // namespace isoscope::probe
