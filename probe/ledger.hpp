// The probe's accounts: what the cores' time went to, by place in the program. They are written out as it exits.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "probe/records.hpp"

/// An address within the instruction that called this function.
#define CALL_SITE (static_cast<const char*>(__builtin_return_address(0)) - 1)

namespace isoscope::probe {

using records::Relation;

/// The innermost first. One is enough unless the caller may be the C++ library.
using Frames = std::array<const void*, 5>;

struct PlaceKey {
    Frames frames = {};
    Relation relation = Relation::at;
    /// Tells the serial code of a loop from that of the set-up, although both lead to one place.
    std::uintptr_t previous = 0;
    /// Tells a warm-up from the timed part, although both run the same code. `place_at` fills it in.
    int epoch = 0;

    bool operator==(const PlaceKey&) const = default;
};

/// The stretches of a place whose threads' times are kept. Every run of a program keeps the same ones.
inline constexpr int kept_samples = 6;

struct Place {
    PlaceKey key;
    double first = 0;
    double last = 0;
    std::int64_t count = 0;
    /// Summed over the cores.
    std::array<double, records::use_count> seconds = {};
    /// By the CPU's clock, which is read only where ranks share cores.
    double cpu_seconds = 0;
    std::array<double, records::count_count> counts = {};
    std::array<std::int64_t, kept_samples> instances = {};
    float* samples = nullptr;
    int sample_width = 0;

    void cover(double start, double end);
    /// Counts one more stretch. Returns room for that many working times if it is one to keep, and otherwise null.
    float* add_stretch(int width);
};

/// False before the probe has started, after it has written its accounts, and in a forked child.
inline constinit std::atomic<bool> is_on = false;
/// The cores that this process was given.
inline constinit int core_count = 1;
inline constinit bool is_folded = false;

double now();
double cpu_now(int clock);

/// Guards all the accounts.
class Locked {
public:
    Locked();
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;
    ~Locked();
};

/// Whether this thread's calls are to be accounted for. Those that the probe itself or MPI makes are not.
bool is_watching();
inline constinit thread_local int unwatched_depth = 0;

/// The lock must be held. Once the table is full, all further places are one.
Place& place_at(PlaceKey key);
/// Later work gets accounts of its own. The lock must be held.
void start_epoch();
/// How many places have code of their own. A new one means that the program has moved on.
int code_places();

/// Only a process that used threads, OpenMP or MPI writes accounts.
void note_parallel();
void note_mpi_start();
/// Readings of the clock are numbered from there, so that they match between ranks of which one reads it more often.
void note_meeting_of_all_ranks();
/// The words must be a literal. With `hides_all`, none of the process's time is accounted for.
void note_unseen(const char* what, bool hides_all);
void note_unpriced(const char* call);

// What the other parts do as the process exits.
void finish_team();
void finish_timeline();
void write_clock_calls(int process);
void write_partners(int process);

}  // namespace isoscope::probe
