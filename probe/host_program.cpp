#include "probe/host_program.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include "probe/records.hpp"

namespace isoscope::probe {
namespace {

struct NthLibrary {
    int left;
    std::array<char, PATH_MAX> path;
};

/// Only copies the name, since the loader's lock forbids dlopen here.
int find_nth_library(dl_phdr_info* library, std::size_t /*size*/, void* data) {
    auto& wanted = *static_cast<NthLibrary*>(data);
    if (wanted.left-- > 0) return 0;
    std::snprintf(wanted.path.data(), wanted.path.size(), "%s", library->dlpi_name);
    return 1;
}

}  // namespace

void record(const char* format, ...) {
    const int saved_error = errno;
    std::array<char, 900> line{};
    va_list values;
    va_start(values, format);
    const int length = std::min<int>(std::vsnprintf(line.data(), line.size(), format, values), line.size() - 1);
    va_end(values);
    std::replace(line.begin(), line.end(), '\n', ' ');
    line[length] = '\n';
    const char* path = std::getenv(records::file_variable);
    if (const int file = path != nullptr ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1; file >= 0) {
        [[maybe_unused]] const auto written = write(file, line.data(), length + 1);
        close(file);
    }
    errno = saved_error;
}

void* next_symbol(const char* name) {
    // Some C libraries would give the condition variables of 2002.
    if (void* found = std::strncmp(name, "pthread_cond_", 13) == 0 ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : nullptr)
        return found;
    if (void* found = dlsym(RTLD_NEXT, name)) return found;
    const char* ours = file_of(reinterpret_cast<void*>(&record));
    NthLibrary library{};
    for (int k = 1; library.left = k, dl_iterate_phdr(find_nth_library, &library) != 0; ++k) {
        void* handle = dlopen(library.path.data(), RTLD_LAZY | RTLD_NOLOAD);
        void* found = handle != nullptr ? dlsym(handle, name) : nullptr;
        if (found != nullptr && file_of(found) != ours) return found;
        if (handle != nullptr) dlclose(handle);
    }
    dlerror();
    return nullptr;
}

const char* file_of(const void* address) {
    Dl_info found{};
    return dladdr(address, &found) != 0 && found.dli_fname != nullptr ? found.dli_fname : "";
}

bool is_openmp_runtime(const char* path) {
    return std::ranges::any_of(std::array{"/libgomp", "/libomp.", "/libomp-", "/libiomp", "/libnvomp"},
                               [&](const char* name) { return std::strstr(path, name) != nullptr; });
}

MpiLibrary mpi_library() {
    // The program may hold its own copy of Open MPI's object, which is then the one in use.
    void* world = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
    if (world == nullptr) world = next_symbol("ompi_mpi_comm_world");
    if (world != nullptr) return {MpiLibrary::Kind::open_mpi, reinterpret_cast<Word>(world)};
    // The symbol and the handle are both part of the ABI that MPICH shares with Intel MPI, MVAPICH and Cray's.
    constexpr Word mpich_world = 0x44000000;
    return next_symbol("MPIR_Dup_fn") != nullptr ? MpiLibrary{MpiLibrary::Kind::mpich, mpich_world} : MpiLibrary{};
}

}  // namespace isoscope::probe
