// What a preloaded library needs of the program that it is in. Nothing here uses the C++ library.
#pragma once

#include <atomic>
#include <cstdint>

#define EXPORTED extern "C" __attribute__((visibility("default")))

namespace isoscope::probe {

/// An integer or a pointer that is passed on unread. MPI's handles are the one in MPICH and the other in Open MPI.
using Word = std::uintptr_t;

/// Appends one line to the file of records.
[[gnu::format(printf, 1, 2)]] void record(const char* format, ...);

/// The definition that the program would get without us; null if there is none. Python keeps its modules' libraries
/// out of the usual search, so they are searched too.
void* next_symbol(const char* name);

/// Looks for the definition once. Without one, the program would not have linked.
template <class Function>
class Next {
public:
    constexpr explicit Next(const char* name) : name_(name) {}
    Function* get() {
        if (found_.load(std::memory_order_relaxed) == nullptr) found_ = next_symbol(name_);
        return reinterpret_cast<Function*>(found_.load(std::memory_order_relaxed));
    }

private:
    const char* name_;
    std::atomic<void*> found_ = nullptr;
};

/// The path of the library or program that holds an address; empty if none does.
const char* file_of(const void* address);
bool is_openmp_runtime(const char* path);

struct MpiLibrary {
    enum class Kind { unknown, open_mpi, mpich };
    Kind kind = Kind::unknown;
    /// MPI_COMM_WORLD
    Word world = 0;
};
MpiLibrary mpi_library();

}  // namespace isoscope::probe
