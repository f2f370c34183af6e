#include "probe/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>

#include <pthread.h>

#include "probe/host_program.hpp"

namespace isoscope::probe {
namespace {

/// A thread that runs alone for less than this before another wakes is only waiting for the kernel to wake that one.
constexpr double waking_seconds = 1e-4;
/// The program offered work to one thread alone if the others got under this share of it.
constexpr double negligible_share = 0.05;
/// If threads that seem to work leave this share of the cores' time unused, they wait in some way that we cannot see.
constexpr double most_unexplained_share = 0.2;

enum class Role : char { none, first, own };
thread_local Role role = Role::none;
thread_local bool is_paused = false;

/// What has passed since the last account. Times are in seconds of one core.
struct Spell {
    double start = 0;
    double working = 0;
    /// Idle while none works, while one does, and while several do.
    double stalled = 0;
    double beside_one = 0;
    double beside_several = 0;
    double alone = 0;
    bool had_sleeper = false;
};

Spell spell;
double last_time = 0;
double last_cpu_time = 0;
int active = 1;
bool is_first_active = true;
int sleepers = 0;
bool is_in_region = false;
Frames previous = {};
int previous_mark = 0;

/// For the check of the program's own threads against their CPU time.
std::array<clockid_t, 1024> own_clocks;
int own_threads = 0;
double own_working_seconds = 0;
double own_cpu_seconds = 0;
double all_seconds = 0;

void advance(double time) {
    const double seconds = std::max(time - last_time, 0.0);
    last_time += seconds;
    all_seconds += core_count * seconds;
    if (is_in_region) return;
    const int working = std::min(active, core_count);
    spell.working += working * seconds;
    (active == 0   ? spell.stalled
     : active == 1 ? spell.beside_one
                   : spell.beside_several) += (core_count - working) * seconds;
    if (active == 1) spell.alone += seconds;
    if (active > 0) own_working_seconds += working * seconds * (active - (is_first_active ? 1 : 0)) / active;
    spell.had_sleeper |= active == 0 && sleepers > 0;
}

/// `alone` is the use of the cores that were idle beside a single thread. Serial code lies next to its place.
void settle(const Frames& frames, records::Use alone, Relation relation = Relation::before) {
    const auto key = reinterpret_cast<Word>(previous[0]) + previous_mark;
    Place& place = place_at(alone == records::serial ? PlaceKey{frames, relation, key} : PlaceKey{frames});
    place.cover(spell.start, last_time);
    place.seconds[records::working] += spell.working;
    place.seconds[alone] += spell.beside_one;
    place.seconds[records::imbalance] += spell.beside_several;
    place.seconds[spell.had_sleeper ? records::hidden : records::synchronisation] += spell.stalled;
    if (is_folded && role == Role::first) {
        const double cpu_time = cpu_now(CLOCK_THREAD_CPUTIME_ID);
        place.cpu_seconds += std::max(cpu_time - last_cpu_time, 0.0);
        last_cpu_time = cpu_time;
    }
    spell = {last_time};
}

void pass(const Frames& frames, records::Use alone) {
    settle(frames, alone);
    previous = frames;
    previous_mark = 0;
}

records::Use use_beside_last_thread() {
    return spell.working - spell.alone < negligible_share * spell.alone ? records::serial : records::imbalance;
}

void set_active(bool is_active) {
    active += is_active ? 1 : -1;
    is_paused = !is_active;
    if (role == Role::first) is_first_active = is_active;
}

void wake(const Frames& frames) {
    advance(now());
    if (active == 0) {
        settle(frames, records::synchronisation);
    } else if (active == 1) {
        settle(frames, spell.alone < waking_seconds ? records::synchronisation : use_beside_last_thread());
    }
    set_active(true);
}

}  // namespace

void start_timeline(double time) {
    role = Role::first;
    spell.start = last_time = time;
    if (is_folded) last_cpu_time = cpu_now(CLOCK_THREAD_CPUTIME_ID);
}

bool has_own_threads() {
    return own_threads > 0;
}

bool is_on_timeline() {
    return role != Role::none && !is_paused;
}

bool is_first_thread() {
    return role == Role::first;
}

void before_thread(const Frames& frames) {
    const Locked locked;
    advance(now());
    ++own_threads;
    if (active == 1) pass(frames, records::serial);
}

void thread_starts() {
    const Locked locked;
    role = Role::own;
    ++own_threads;
    if (auto* free = std::ranges::find(own_clocks, 0); free != own_clocks.end())
        pthread_getcpuclockid(pthread_self(), free);
    wake(previous);
}

void thread_ends() {
    const Locked locked;
    advance(now());
    if (!is_paused) set_active(false);
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    if (auto* own = std::ranges::find(own_clocks, clock); own != own_clocks.end()) *own = 0;
    own_cpu_seconds += cpu_now(CLOCK_THREAD_CPUTIME_ID);
    role = Role::none;
    if (active == 0) settle(previous, use_beside_last_thread(), Relation::after);
}

void pause_thread(Pause kind, const Frames& frames) {
    const Locked locked;
    advance(now());
    set_active(false);
    if (kind == Pause::sleep) ++sleepers;
    if (active == 0) pass(frames, use_beside_last_thread());
}

void report_to_pool(const Frames& frames) {
    const Locked locked;
    advance(now());
    if (active == 1) pass(frames, use_beside_last_thread());
}

bool works_alone() {
    return std::atomic_ref(active).load(std::memory_order_relaxed) == 1;
}

void resume_thread(Pause kind, const Frames& frames) {
    const Locked locked;
    if (kind == Pause::wait || active == 0) {
        wake(frames);
    } else {
        advance(now());
        set_active(true);
    }
    if (kind == Pause::sleep) --sleepers;
}

void add_lock_wait(const Frames& frames, double since) {
    const Locked locked;
    const double time = now();
    advance(time);
    if (is_in_region) return;
    // With more threads than cores, another may have used the core meanwhile.
    const double seconds = (time - since) * std::max(std::min(1, core_count - active + 1), 0);
    Place& place = place_at({frames});
    place.cover(since, time);
    place.seconds[records::synchronisation] += seconds;
    spell.working -= seconds;
    if (role == Role::own) own_working_seconds -= seconds;
}

void pause_for_region(const void* site, double time) {
    const Locked locked;
    advance(time);
    pass({site}, records::serial);
    // The team adds to its places only now and then, but a new one must count at once.
    place_at({{site}});
    is_in_region = true;
}

void resume_after_region(double time) {
    const Locked locked;
    advance(time);
    is_in_region = false;
    spell.start = last_time;
}

void enter_call(const void* site, double time) {
    const Locked locked;
    advance(time);
    pass({site}, records::serial);
    set_active(false);
}

void leave_call(const void* site, double time, double waiting, records::Use rest) {
    const Locked locked;
    advance(time);
    Place& place = place_at({{site}});
    place.seconds[records::imbalance] += waiting * spell.stalled;
    place.seconds[rest] += (1 - waiting) * spell.stalled;
    spell.stalled = 0;
    const bool counts_cpu = is_folded && role == Role::first;
    if (counts_cpu) last_cpu_time = INFINITY;
    settle({site}, rest);
    set_active(true);
    // Reading this clock is a system call. Two readings in a row give its cost, which is no work of the program's.
    if (counts_cpu) last_cpu_time += 2 * (cpu_now(CLOCK_THREAD_CPUTIME_ID) - last_cpu_time);
}

void split_serial_code(double time, int ordinal) {
    advance(time);
    if (is_in_region || active != 1) return;
    settle(previous, records::serial, Relation::after);
    previous_mark = ordinal;
    start_epoch();
}

void finish_timeline() {
    advance(now());
    settle(previous, records::serial, Relation::after);
    for (const clockid_t clock : own_clocks) own_cpu_seconds += clock != 0 ? cpu_now(clock) : 0;
    if (!is_folded && own_working_seconds - own_cpu_seconds > most_unexplained_share * all_seconds)
        note_unseen("what its threads wait for", true);
}

}  // namespace isoscope::probe
