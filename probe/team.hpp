// Accounts for OpenMP's regions, stretch by stretch between barriers. Each thread notes only its own times, and the
// first adds them up in batches, so a barrier costs each thread two readings of the clock.
#pragma once

#include "probe/ledger.hpp"

namespace isoscope::probe {

/// By the thread that meets a region. False if the region gets no accounts of its own, as when it lies in another.
bool begin_region(const void* site);
void end_region();

/// By each thread of a region that has accounts. `size` counts only for the thread 0.
void join_team(int thread, int size);
void leave_team();
/// Around a region that has none, whose barriers are not the team's.
void enter_nested(int size);
void leave_nested();

/// At a barrier, or at the region's end. Null stands for the region's own place.
void arrive();
void depart(const void* site);

/// Whether this thread is working in a region now; and whether it is in one at all.
bool is_in_team();
bool is_team_member();

/// This thread was held up by a lock or by MPI.
void add_hold(const void* site, records::Use use, double seconds);
void begin_single();
/// Tasks run within barriers, where work cannot be told from waiting.
void note_task();

}  // namespace isoscope::probe
