// isoscope-survey.so is preloaded into a point's first run, which is not timed. It finds out whether the program's
// threads can safely be bound, which MPI it uses, and whether its ranks started as one job.
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>

#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "probe/host_program.hpp"
#include "probe/records.hpp"

namespace {

using namespace isoscope;
using namespace isoscope::probe;

/// MPI's own threads and helper processes are mostly idle, so they may share a core.
bool is_starting_mpi = false;
std::atomic<int> openmp_threads = 0;
std::atomic<bool> has_other_threads = false;

void note_other_thread() {
    const auto is_runtime = [](dl_phdr_info* library, std::size_t, void*) {
        return is_openmp_runtime(library->dlpi_name) ? 1 : 0;
    };
    if (is_starting_mpi || has_other_threads || dl_iterate_phdr(is_runtime, nullptr) == 0) return;
    has_other_threads = true;
    record("%s", records::other_threads);
}

/// A process that posix_spawn or vfork started can only be noticed from within.
[[gnu::constructor]] void look_at_parent() {
    pthread_atfork(note_other_thread, nullptr, nullptr);
    std::array<char, 1024> text{};
    std::snprintf(text.data(), text.size(), "/proc/%d/maps", getppid());
    std::FILE* libraries = std::fopen(text.data(), "re");
    if (libraries == nullptr) return;
    bool has_runtime = false;
    while (!has_runtime && std::fgets(text.data(), text.size(), libraries) != nullptr)
        has_runtime = is_openmp_runtime(text.data());
    std::fclose(libraries);
    if (has_runtime) record("%s", records::other_threads);
}

/// Unbound threads that spin on one core can make a run a hundred times too long, and later runs are held against this
/// one. So each new thread gets a core other than its creator's, which itself stays free.
void keep_apart(pthread_t thread, int number) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || number + 1 >= CPU_COUNT(&allowed)) return;
    if (std::getenv("OMP_PROC_BIND") != nullptr || std::getenv("OMP_PLACES") != nullptr) return;
    static const int creator = sched_getcpu();
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &allowed) && (cpu == creator || number-- != 0)) CPU_CLR(cpu, &allowed);
    }
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

int start_mpi(const char* name, Word a, Word b, Word c, Word d) {
    void* next = next_symbol(name);
    const auto start = reinterpret_cast<int (*)(Word, Word, Word, Word)>(next);
    const MpiLibrary mpi = mpi_library();
    if (is_starting_mpi || mpi.kind == MpiLibrary::Kind::unknown) return start(a, b, c, d);
    void* size_of = next_symbol("PMPI_Comm_size");
    record("%s %d %s", records::mpi_library, mpi.kind == MpiLibrary::Kind::mpich ? 1 : 0, file_of(size_of));
    is_starting_mpi = true;
    const int status = start(a, b, c, d);
    is_starting_mpi = false;
    int size = 0;
    if (status != 0 || reinterpret_cast<int (*)(Word, int*)>(size_of)(mpi.world, &size) != 0) return status;
    record("%s %d", records::mpi_world, size);
    // Each of these ranks would solve the whole problem, and together they might exhaust the memory.
    if (const char* wanted = std::getenv(records::ranks_variable); wanted != nullptr && size < std::atoi(wanted))
        _exit(1);
    return status;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
EXPORTED int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*work)(void*), void* data) {
    static const auto create = reinterpret_cast<decltype(&pthread_create)>(next_symbol("pthread_create"));
    const int error = create(thread, attributes, work, data);
    if (error != 0 || !is_openmp_runtime(file_of(reinterpret_cast<void*>(work)))) {
        note_other_thread();
        return error;
    }
    const int number = openmp_threads++;
    if (number == 0) record("%s", records::openmp_threads);
    keep_apart(*thread, number);
    return error;
}

// Fortran's bindings call the names that start with P.
#define STARTS_MPI(name)                                \
    EXPORTED int name(Word a, Word b, Word c, Word d) { \
        return start_mpi(#name, a, b, c, d);            \
    }
STARTS_MPI(MPI_Init)
STARTS_MPI(PMPI_Init)
STARTS_MPI(MPI_Init_thread)
STARTS_MPI(PMPI_Init_thread)
