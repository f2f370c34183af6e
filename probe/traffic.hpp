// Counts what a rank sends, and says whom each call of MPI may have to wait for. Arguments are read as machine words,
// so one library serves Open MPI and MPICH.
#pragma once

#include <span>

#include "probe/host_program.hpp"
#include "probe/ledger.hpp"

namespace isoscope::probe {

/// What a call does, and which of its arguments say so. -1 means that it has none such.
struct MpiCall {
    /// `tree`, `gathers` and `all_to_all` are collectives, by their algorithms on a hypercube.
    enum Kind {
        point_to_point,
        tree,
        gathers,
        all_to_all,
        starts_requests,
        completes,
        frees_communicator,
        starts_mpi,
        ends_mpi,
        unpriced
    };
    /// A `posted` call returns at once, and a `persistent` one only prepares a request.
    enum Mode { blocking, posted, persistent, poll };
    struct Data {
        int count = -1;
        int type = -1;
        /// There is a count for each rank, and perhaps a type too.
        bool has_counts = false;
        bool has_types = false;
    };

    Kind kind = unpriced;
    Mode mode = blocking;
    int communicator = -1;
    Data data = {};
    int destination = -1;
    int source = -1;
    /// Where the root's arguments describe the data, and the others' are not significant.
    int root = -1;
    Data of_root = {};

    constexpr MpiCall as(Mode other) const {
        MpiCall changed = *this;
        changed.mode = other;
        return changed;
    }
};

/// After MPI has started. False if it is of no known kind.
bool start_traffic();
/// Before the call: ranks of the world. They last until this thread's next call.
std::span<const int> partners_of(const MpiCall& call, const Word* arguments);
/// After a call that succeeded.
void count_traffic(const MpiCall& call, const char* name, const Word* arguments, const void* site, double start,
                   double end);

}  // namespace isoscope::probe
