// isoscope-spawn PROGRAM ARG...: runs and times a program, and leaves none of its processes behind. It is a process of
// its own, and tiny, because Linux counts a parent's memory into a child's peak, and because only a live ancestor can
// collect processes that detach themselves.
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

#include "core/device/program/spawn_report.hpp"

namespace {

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

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &signals);
    // In a group of its own, a script's `kill 0` spares us.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    fcntl(isoscope::spawn_report_descriptor, F_SETFD, FD_CLOEXEC);

    isoscope::SpawnReport report;
    pid_t child = 0;
    const double start = now();
    report.start_error = posix_spawnp(&child, argv[1], nullptr, &attributes, argv + 1, environ);
    if (report.start_error == 0 && !wait_for(child, signals, nullptr, report.status)) {
        // Only a launcher can reach its ranks on other hosts, so it gets a moment.
        kill(child, SIGTERM);
        const timespec grace{0, 500'000'000};
        wait_for(child, signals, &grace, report.status);
        report.status = SIGTERM;
    }
    report.seconds = now() - start;
    kill_descendants();
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    report.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    report.peak_bytes = 1024.0 * static_cast<double>(usage.ru_maxrss);
    return write(isoscope::spawn_report_descriptor, &report, sizeof report) == sizeof report ? 0 : 1;
}
