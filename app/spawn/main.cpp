// isoscope-spawn starts every process for Isoscope. It is a process of its own, and tiny, because Linux counts a
// parent's memory into a child's peak, and because only a live ancestor can collect processes that detach themselves.
//
//   isoscope-spawn watch PROGRAM ARG...
//   isoscope-spawn rank|alone THREADS CPUS TURN LIBRARY PROGRAM ARG...
//
// The first form reports to a descriptor. The second stands before a user's program on each rank, or with no launcher.
// It takes its share of CPUS, binds OpenMP's threads, preloads a library, and writes records. A dash leaves a step out.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/spawn/cores.hpp"
#include "app/spawn/supervisor.hpp"
#include "probe/records.hpp"

namespace {

using namespace isoscope;

/// The first that is set. The names are Open MPI's, Hydra's and Slurm's.
int number_in(std::initializer_list<const char*> variables) {
    for (const char* name : variables) {
        if (const char* value = std::getenv(name)) return std::atoi(value);
    }
    return 0;
}

/// Launchers read in blocks, and would cut a record that lay across two. So each batch waits until the pipe is empty.
class RecordWriter {
public:
    explicit RecordWriter(int rank) : start_(records::mark + std::to_string(rank) + " ") {}

    void add(std::string_view record) {
        constexpr std::size_t smallest_block = 4096;
        if (batch_.size() + start_.size() + record.size() >= smallest_block) flush();
        batch_.append(start_).append(record) += '\n';
    }

    void flush() {
        constexpr int most_waits = 50'000;
        for (int unread = 0, waits = 0; ioctl(2, FIONREAD, &unread) == 0 && unread > 0 && waits < most_waits; ++waits)
            usleep(100);
        [[maybe_unused]] const auto written = write(2, batch_.data(), batch_.size());
        batch_.clear();
    }

private:
    std::string start_;
    std::string batch_;
};

void unpack_variables() {
    const std::string prefix = records::variable_prefix;
    std::vector<std::string> packed;
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (std::string_view(*variable).starts_with(prefix)) packed.emplace_back(*variable);
    }
    for (const std::string& entry : packed) {
        const std::size_t equals = entry.find('=');
        unsetenv(entry.substr(0, equals).c_str());
        setenv(entry.substr(prefix.size(), equals - prefix.size()).c_str(), &entry[equals + 1], 1);
    }
}

/// `turn` moves each thread on by that many cores.
bool bind_threads(std::vector<OwnCore> cores, int turn) {
    if (std::ranges::any_of(std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"},
                            [](const char* name) { return std::getenv(name) != nullptr; }))
        return false;
    std::rotate(cores.begin(), cores.begin() + turn % std::ssize(cores), cores.end());
    std::string places;
    for (const OwnCore& core : cores) places += (places.empty() ? "{" : ",{") + std::to_string(core.cpu) + "}";
    setenv("OMP_PLACES", places.c_str(), 1);
    setenv("OMP_PROC_BIND", "close", 1);
    return true;
}

std::string path_of(int descriptor) {
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor);
}

void put_first(const char* variable, const std::string& value) {
    const char* before = std::getenv(variable);
    setenv(variable, (before != nullptr ? value + ":" + before : value).c_str(), 1);
}

/// Returns the file that the library's records will be in.
std::FILE* preload(const char* library) {
    const int file = memfd_create("isoscope", MFD_CLOEXEC);
    setenv(records::file_variable, path_of(file).c_str(), 1);
    // By its descriptor, because LD_PRELOAD cannot hold a path with a space.
    const std::string path = path_of(open(library, O_RDONLY | O_CLOEXEC));
    put_first("LD_PRELOAD", path);
    // Some builds of LLVM's OpenMP runtime overlook a preloaded tool.
    put_first("OMP_TOOL_LIBRARIES", path);
    put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
    return fdopen(file, "r");
}

int run_rank(bool is_launched, char** arguments) {
    const int threads = std::atoi(arguments[0]);
    const auto is_given = [&](int index) { return arguments[index] != std::string_view("-"); };
    const int rank = is_launched ? number_in({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) : 0;
    const int place = is_launched ? number_in({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) : 0;
    unpack_variables();
    if (is_given(1)) take_share(arguments[1], place, threads);
    const auto cores = own_cores();
    // Ranks that share a larger set of cores would all bind their threads to its first ones.
    const bool is_bound = is_given(2) && std::ssize(cores) == threads && bind_threads(cores, std::atoi(arguments[2]));
    std::FILE* of_library = is_given(3) ? preload(arguments[3]) : nullptr;

    std::array<char, 1024> text{};
    gethostname(text.data(), text.size() - 1);
    // Several of Slurm's nodes may share a host. A rank that mpirun started only inherits the variable.
    const char* node = std::getenv("OMPI_COMM_WORLD_RANK") == nullptr ? std::getenv("SLURMD_NODENAME") : nullptr;
    std::string placed = std::string(records::placed) + " " + (node != nullptr ? node : text.data());
    for (const OwnCore& core : cores) placed += (&core == cores.data() ? " " : ",") + std::to_string(core.id);
    RecordWriter writer(rank);
    writer.add(placed + (is_bound ? " 1" : " 0"));
    writer.flush();

    const SpawnReport report = supervise(arguments + 4, SpawnRole::rank);
    while (of_library != nullptr && std::fgets(text.data(), text.size(), of_library) != nullptr)
        writer.add({text.data(), std::string_view(text.data()).size() - 1});
    std::snprintf(text.data(), text.size(), "%s %d %d %.9f %.6f %.0f %d", records::ended, report.start_error,
                  report.status, report.seconds, report.cpu_seconds, report.peak_bytes, report.has_left_work ? 1 : 0);
    writer.add(text.data());
    writer.flush();
    if (const char* board = std::getenv(records::board_variable)) unlink(board);
    // A launcher ends the other ranks only if this one fails too.
    if (report.start_error != 0) return 127;
    return WIFEXITED(report.status) ? WEXITSTATUS(report.status) : 128 + WTERMSIG(report.status);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::string_view form = argc > 2 ? argv[1] : "";
    if ((form == "rank" || form == "alone") && argc > 6) return run_rank(form == "rank", argv + 2);
    if (form != "watch") return 2;
    fcntl(spawn_report_descriptor, F_SETFD, FD_CLOEXEC);
    const SpawnReport report = supervise(argv + 2, SpawnRole::watcher);
    return write(spawn_report_descriptor, &report, sizeof report) == sizeof report ? 0 : 1;
} catch (...) {
    return 1;
}
