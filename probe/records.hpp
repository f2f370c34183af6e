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

}  // namespace isoscope::records
