#include "probe/team.hpp"

#include <algorithm>
#include <cstdlib>

#include "probe/timeline.hpp"

namespace isoscope::probe {
namespace {

/// The first thread adds up one half of the ring while the others fill the other.
constexpr std::uint32_t batch = 32;
constexpr std::uint32_t ring_size = 2 * batch;
/// A stretch is serial, as under `master`, if no other thread worked for this share of the longest.
constexpr double idle_share = 0.02;

/// One thread's part in one stretch.
struct Part {
    std::uint32_t stretch = 0;
    float working = 0;
    float in_single = 0;
    /// For imbalance, synchronisation and communication, and where the last of that was.
    std::array<float, 3> held = {};
    const void* held_at = nullptr;

    double all_held() const { return held[0] + held[1] + held[2]; }
};

struct Stretch {
    const void* site;
    double start;
    double end;
    int size;
    bool has_tasks;
};

struct Member {
    int thread = -1;
    int nesting = 0;
    bool is_waiting = false;
    bool has_met_region = false;
    std::uint32_t stretch = 0;
    double start = 0;
    double single_start = 0;
    Part part = {};
};
thread_local Member member;

using Ring = std::array<Part, ring_size>;
Ring* rings = nullptr;
alignas(64) std::atomic<bool> is_taken = false;
std::atomic<bool> has_tasks = false;
/// Numbers start at 1, so that an empty part belongs to no stretch.
std::uint32_t first_of_region = 1;

alignas(64) std::array<Stretch, ring_size> stretches;
std::uint32_t open_stretch = 1;
std::uint32_t unsettled = 1;
const void* region_site = nullptr;
double stretch_start = 0;
int team_size = 1;

void settle_stretch(std::uint32_t number) {
    const Stretch& stretch = stretches[number % ring_size];
    const double length = stretch.end - stretch.start;
    Place& place = place_at({{stretch.site}});
    place.cover(stretch.start, stretch.end);
    float* sample = place.add_stretch(stretch.size);
    if (stretch.has_tasks || stretch.size > core_count) {
        note_unseen(stretch.has_tasks ? "OpenMP's tasks" : "a team with more threads than cores", false);
        place.seconds[records::hidden] += core_count * length;
        return;
    }
    const Part none;
    const Part* longest = &none;
    const Part* most_held = &none;
    double second = 0;
    double sum = 0;
    for (int thread = 0; thread < stretch.size; ++thread) {
        const Part* part = &rings[thread][number % ring_size];
        if (part->stretch != number) part = &none;
        if (sample != nullptr) sample[thread] = part->working;
        sum += part->working;
        second = std::max<double>(second, std::min(part->working, longest->working));
        if (part->working > longest->working) longest = part;
        if (part->all_held() > most_held->all_held()) most_held = part;
    }
    const double lead = longest->working - second;
    const double serial = (stretch.size - 1) *
                          (second < idle_share * longest->working ? lead : std::min<double>(lead, longest->in_single));
    const double rest = length - longest->working;
    const double held = std::clamp(rest, 0.0, most_held->all_held());
    // Behind a lock or a call of MPI, the whole team waits.
    const int waiting = stretch.size == 1 ? core_count : stretch.size;
    place.seconds[records::working] += sum;
    place.seconds[records::serial] += serial;
    place.seconds[records::imbalance] += stretch.size * static_cast<double>(longest->working) - sum - serial;
    place.seconds[records::synchronisation] += stretch.size * (rest - held);
    place.seconds[stretch.size == 1 ? records::serial : records::imbalance] +=
        (core_count - stretch.size) * length - (waiting - stretch.size) * held;
    if (held == 0) return;
    Place& holder = place_at({{most_held->held_at}});
    holder.cover(stretch.start, stretch.end);
    for (std::size_t k = 0; k < most_held->held.size(); ++k)
        holder.seconds[records::imbalance + k] += waiting * held * most_held->held[k] / most_held->all_held();
}

void start_part(double time) {
    member.start = time;
    member.single_start = 0;
    member.is_waiting = false;
    member.part = {member.stretch};
}

void close_stretch(const void* site, double time) {
    stretches[open_stretch++ % ring_size] = {site != nullptr ? site : region_site, stretch_start, time, team_size,
                                             has_tasks.load(std::memory_order_relaxed)};
    stretch_start = time;
    if (open_stretch - unsettled < batch) return;
    const Locked locked;
    finish_team();
}

}  // namespace

void finish_team() {
    while (unsettled != open_stretch) settle_stretch(unsettled++);
}

bool begin_region(const void* site) {
    if (!is_watching() || is_team_member()) return false;
    if (is_taken.exchange(true)) {
        note_unseen("several OpenMP teams at once", true);
        return false;
    }
    if (rings == nullptr) rings = static_cast<Ring*>(std::calloc(core_count, sizeof(Ring)));
    if (rings == nullptr) return false;
    note_parallel();
    member.has_met_region = true;
    region_site = site;
    first_of_region = open_stretch;
    stretch_start = now();
    pause_for_region(site, stretch_start);
    return true;
}

void end_region() {
    member.has_met_region = false;
    if (!is_watching()) return;
    const double time = now();
    close_stretch(nullptr, time);
    resume_after_region(time);
    if (has_tasks.load(std::memory_order_relaxed)) has_tasks = false;
    is_taken.store(false, std::memory_order_release);
}

void join_team(int thread, int size) {
    if (thread == 0) team_size = size;
    member.thread = thread;
    member.stretch = first_of_region;
    start_part(now());
}

void leave_team() {
    arrive();
    member.thread = -1;
}

void enter_nested(int size) {
    ++member.nesting;
    if (size > 1) note_unseen("nested OpenMP teams", true);
}

void leave_nested() {
    --member.nesting;
}

bool is_in_team() {
    return member.thread >= 0 && !member.is_waiting;
}

bool is_team_member() {
    return member.thread >= 0 || member.nesting > 0 || member.has_met_region;
}

void arrive() {
    if (!is_in_team() || member.nesting > 0) return;
    const double time = now();
    member.is_waiting = true;
    member.part.working = static_cast<float>(time - member.start - member.part.all_held());
    member.part.in_single = static_cast<float>(member.single_start > 0 ? time - member.single_start : 0);
    if (member.thread < core_count) rings[member.thread][member.stretch % ring_size] = member.part;
}

void depart(const void* site) {
    if (member.thread < 0 || !member.is_waiting || member.nesting > 0 || !is_watching()) return;
    const double time = now();
    if (member.thread == 0) close_stretch(site, time);
    ++member.stretch;
    start_part(time);
}

void add_hold(const void* site, records::Use use, double seconds) {
    member.part.held[use - records::imbalance] += static_cast<float>(seconds);
    member.part.held_at = site;
}

void begin_single() {
    if (is_in_team() && member.single_start == 0) member.single_start = now();
}

void note_task() {
    if (member.thread >= 0 && !has_tasks.load(std::memory_order_relaxed)) has_tasks = true;
}

}  // namespace isoscope::probe
