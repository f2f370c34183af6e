#include "app/spawn/supervisor.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace isoscope {
namespace {

/// Helpers such as MPI's daemon end a moment after their program. They get as long as it ran, within these limits.
constexpr double least_lingering_seconds = 0.05;
constexpr double most_lingering_seconds = 1;

double now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double seconds_of(const timeval& time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

/// The parent's number follows the name in brackets and the state.
bool is_our_child(long process) {
    std::array<char, 512> text{};
    std::snprintf(text.data(), text.size(), "/proc/%ld/stat", process);
    const int file = open(text.data(), O_RDONLY);
    if (file < 0) return false;
    const bool is_read = read(file, text.data(), text.size() - 1) > 0;
    close(file);
    const char* name_end = std::strrchr(text.data(), ')');
    return is_read && name_end != nullptr && std::strtol(name_end + 4, nullptr, 10) == getpid();
}

/// Each child that dies hands its own children to us.
void kill_descendants() {
    for (const double start = now(); waitpid(-1, nullptr, WNOHANG) >= 0 && now() < start + 5; usleep(1000)) {
        DIR* processes = opendir("/proc");
        if (processes == nullptr) return;
        while (const dirent* entry = readdir(processes)) {
            const long process = std::strtol(entry->d_name, nullptr, 10);
            if (process > 0 && is_our_child(process)) kill(static_cast<pid_t>(process), SIGKILL);
        }
        closedir(processes);
        while (waitpid(-1, nullptr, WNOHANG) > 0) {
        }
    }
}

bool descendants_end_within(double seconds) {
    for (const double start = now(); now() < start + seconds;) {
        const pid_t ended = waitpid(-1, nullptr, WNOHANG);
        if (ended < 0) return true;
        if (ended == 0) usleep(500);
    }
    return waitpid(-1, nullptr, WNOHANG) < 0;
}

/// Returns false if we are told to end, or the time passes, before the child has ended.
bool wait_for(pid_t child, const sigset_t& signals, const timespec* limit, int& status) {
    for (;;) {
        for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == child) return true;
        }
        const int signal = sigtimedwait(&signals, nullptr, limit);
        if (signal == SIGTERM || (signal < 0 && limit != nullptr)) return false;
    }
}

}  // namespace

SpawnReport supervise(char** words, SpawnRole role) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (role == SpawnRole::watcher ? POSIX_SPAWN_SETPGROUP : 0));
    // What a script or a launcher sends to the whole group must not end us before the report.
    for (const int signal : {SIGCHLD, SIGTERM, SIGHUP, SIGINT, SIGUSR1, SIGUSR2}) sigaddset(&signals, signal);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);

    SpawnReport report;
    pid_t child = 0;
    const double start = now();
    report.start_error = posix_spawnp(&child, words[0], nullptr, &attributes, words, environ);
    while (report.start_error == 0 && !wait_for(child, signals, nullptr, report.status)) {
        kill(child, SIGTERM);
        if (role == SpawnRole::rank) continue;
        // Only a launcher can reach its ranks on other hosts, so it gets a moment. Cancel still takes under a second.
        const timespec grace{0, 500'000'000};
        wait_for(child, signals, &grace, report.status);
        report.status = SIGTERM;
        break;
    }
    report.seconds = now() - start;
    if (role == SpawnRole::rank && WIFEXITED(report.status))
        report.has_left_work =
            !descendants_end_within(std::clamp(report.seconds, least_lingering_seconds, most_lingering_seconds));
    kill_descendants();
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    report.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    report.peak_bytes = 1024.0 * static_cast<double>(usage.ru_maxrss);
    return report;
}

}  // namespace isoscope
