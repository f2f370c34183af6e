// Notes when the program reads a clock. Two of those moments bound the part of the run whose time it prints.
#include <ctime>

#include <sys/time.h>

#include "probe/host_program.hpp"
#include "probe/team.hpp"
#include "probe/timeline.hpp"

namespace isoscope::probe {
namespace {

/// Of the calls between one new place and the next, this many of the first and of the last are kept.
constexpr int kept_at_each_end = 4;

struct ClockCall {
    int ordinal;
    double time;
};

std::array<ClockCall, 256> kept;
std::size_t kept_count = 0;
std::array<ClockCall, kept_at_each_end> latest;
int calls = 0;
std::int64_t meetings = 0;
std::int64_t calls_since_meeting = 0;
int calls_here = 0;
int known_places = 0;

void keep_latest(std::size_t room) {
    for (ClockCall& call : latest) {
        if (call.ordinal != 0 && kept_count < room) kept[kept_count++] = call;
        call = {};
    }
}

/// Null if the call is not the program's own.
ClockCall* note_clock_call() {
    if (!is_first_thread() || !is_watching() || (is_team_member() && !is_in_team())) return nullptr;
    const std::size_t room = kept.size() - kept_at_each_end;
    if (known_places != code_places()) {
        keep_latest(room);
        known_places = code_places();
        calls_here = 0;
    }
    calls = (calls + 1) % kept_at_each_end;
    const ClockCall call{static_cast<int>((meetings * 1'000'003 + calls_since_meeting++) % (1 << 30)) + 1, now()};
    if (calls_here >= kept_at_each_end || kept_count >= room) return &(latest[calls] = call);
    ++calls_here;
    const Locked locked;
    split_serial_code(call.time, call.ordinal);
    return &(kept[kept_count++] = call);
}

/// Takes the program's own reading, moved onto our clock. The pair whose difference it prints then matches to the last
/// digit, so that no other pair of many ranks' can pass for it.
void take_reading(ClockCall* call, long double seconds, long double& offset) {
    if (call == nullptr) return;
    if (offset == 0) offset = now() - seconds;
    call->time = static_cast<double>(seconds + offset);
}

}  // namespace

void note_meeting_of_all_ranks() {
    ++meetings;
    calls_since_meeting = 0;
}

void write_clock_calls(int process) {
    keep_latest(kept.size());
    for (std::size_t k = 0; k < kept_count; ++k)
        record("%s %d %d %lld", records::clock_call, process, kept[k].ordinal,
               static_cast<long long>(1e9 * kept[k].time));
}

EXPORTED int probed_clock(clockid_t clock, timespec* time) __asm__("clock_gettime");
EXPORTED int probed_clock(clockid_t clock, timespec* time) {
    static Next<int(clockid_t, timespec*)> next("clock_gettime");
    static std::array<long double, CLOCK_MONOTONIC_RAW + 1> offsets;
    const bool is_wall_clock = clock >= 0 && clock != CLOCK_THREAD_CPUTIME_ID && clock != CLOCK_PROCESS_CPUTIME_ID;
    ClockCall* call = is_wall_clock ? note_clock_call() : nullptr;
    const int status = next.get()(clock, time);
    if (status == 0 && is_wall_clock && clock <= CLOCK_MONOTONIC_RAW)
        take_reading(call, time->tv_sec + 1e-9L * time->tv_nsec, offsets[clock]);
    return status;
}

EXPORTED int probed_time_of_day(timeval* time, Word zone) __asm__("gettimeofday");
EXPORTED int probed_time_of_day(timeval* time, Word zone) {
    static Next<int(timeval*, Word)> next("gettimeofday");
    static long double offset = 0;
    ClockCall* call = note_clock_call();
    const int status = next.get()(time, zone);
    if (status == 0 && time != nullptr) take_reading(call, time->tv_sec + 1e-6L * time->tv_usec, offset);
    return status;
}

EXPORTED double MPI_Wtime() {
    static Next<double()> next("MPI_Wtime");
    static long double offset = 0;
    ClockCall* call = note_clock_call();
    ++unwatched_depth;
    const double seconds = next.get()();
    --unwatched_depth;
    take_reading(call, seconds, offset);
    return seconds;
}

}  // namespace isoscope::probe
