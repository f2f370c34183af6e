// What isoscope-spawn and the preloaded libraries tell Isoscope of a run. A record is one line: a kind, and then values
// with spaces between them.
#pragma once

namespace isoscope::records {

/// Starts a record among a program's errors, which every launcher passes on from every host. The rank follows.
inline constexpr const char* mark = "\x1eisoscope ";

/// The file that preloaded libraries append their records to.
inline constexpr const char* file_variable = "ISOSCOPE_RECORDS";
/// The count of ranks that the launcher was asked for.
inline constexpr const char* ranks_variable = "ISOSCOPE_RANKS";
/// The cores of each rank; whether ranks share cores, so that work must be timed by the CPU's clock; and the shared
/// memory in which one node's ranks show each other when they work.
inline constexpr const char* threads_variable = "ISOSCOPE_THREADS";
inline constexpr const char* folded_variable = "ISOSCOPE_FOLDED";
inline constexpr const char* board_variable = "ISOSCOPE_BOARD";
/// Goes before the name of a variable that is for the program. Open MPI passes on only names that start with OMPI_.
inline constexpr const char* variable_prefix = "OMPI_ISOSCOPE_";

/// HOST, the physical CORES with commas between them, and whether OpenMP's threads are BOUND.
inline constexpr const char* placed = "placed";
/// START_ERROR STATUS SECONDS CPU_SECONDS PEAK_BYTES LEFT_WORK, as `SpawnReport` has them.
inline constexpr const char* ended = "ended";
/// An OpenMP runtime started its first thread in a process.
inline constexpr const char* openmp_threads = "openmp";
/// A process that has an OpenMP runtime started some other thread or process, which would inherit a binding.
inline constexpr const char* other_threads = "other";
/// IS_MPICH and the library's PATH, as MPI starts; and then the SIZE of its world.
inline constexpr const char* mpi_library = "mpi";
inline constexpr const char* mpi_world = "world";

// The probe's records start with the number of their process. Times are whole nanoseconds, since the program's locale
// could spell a fraction with a comma.

/// START END CPU_TIME, and the time at which MPI had started, or 0.
inline constexpr const char* process = "process";
/// NUMBER PATH of a library or program.
inline constexpr const char* module = "module";
/// NUMBER RELATION FIRST LAST COUNT CPU_TIME, a time of all threads for each `Use`, an amount for each `Count`, and
/// then MODULE OFFSET for each frame of the stack.
inline constexpr const char* place = "place";
/// PLACE INSTANCE, and then each thread's working time in that one stretch.
inline constexpr const char* sample = "sample";
/// ORDINAL TIME of a call in which the program read a clock.
inline constexpr const char* clock_call = "clock";
/// RANK MESSAGES BYTES, for several ranks.
inline constexpr const char* partners = "partners";
/// Words for what the probe could not see, and the name of a call of MPI that has no price.
inline constexpr const char* unseen = "unseen";
inline constexpr const char* unpriced = "unpriced";

/// What a core's time went to.
enum Use { working, serial, imbalance, synchronisation, communication, hidden, use_count };

/// What a rank sent. Collectives are priced by their algorithms on a hypercube.
enum Count { messages, bytes, collectives, tree_steps, all_to_all_steps, collective_bytes, count_count };

/// A place is at its code, or in the serial code next to that.
enum class Relation { at, before, after };

}  // namespace isoscope::records
