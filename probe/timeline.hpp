// Accounts for all time outside OpenMP's regions, by counting the threads that work. A core is lost for as long as
// fewer threads work than there are cores, and what ends that spell says why.
#pragma once

#include "probe/ledger.hpp"

namespace isoscope::probe {

void start_timeline(double time);
bool has_own_threads();
/// Whether this is the first thread, or one that the program started itself.
bool is_on_timeline();
bool is_first_thread();

/// The creator calls the first, and the new thread the other two.
void before_thread(const Frames& frames);
void thread_starts();
void thread_ends();

/// A `wait` is for another thread. A `sleep` is for the clock or for input, and on the first thread it counts as work.
enum class Pause { wait, sleep };
void pause_thread(Pause kind, const Frames& frames);
void resume_thread(Pause kind, const Frames& frames);
/// The last thread at work takes the lock under which the others wait. Its share is done, and what follows is serial.
bool works_alone();
void report_to_pool(const Frames& frames);
/// The thread was held up by a lock from that time until now.
void add_lock_wait(const Frames& frames, double since);

/// The accounts of a region are the team's.
void pause_for_region(const void* site, double time);
void resume_after_region(double time);

/// A call of MPI. `waiting` is the share of it that went to waiting for a later rank, and `rest` the use of the others.
void enter_call(const void* site, double time);
void leave_call(const void* site, double time, double waiting, records::Use rest);

/// Ends the serial code's account here, since the part that the program times may begin.
void split_serial_code(double time, int ordinal);

}  // namespace isoscope::probe
