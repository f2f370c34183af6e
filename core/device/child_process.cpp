#include "core/device/child_process.hpp"

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/base/stopwatch.hpp"

namespace isoscope {
namespace {

constexpr int not_started = 127;
/// Long enough for a launcher to pass the end on, and short enough for Cancel to take under a second.
constexpr double grace_seconds = 0.5;

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
    return pointers;
}

/// In a session of its own, by which its descendants are found: mpirun gives each rank another process group.
pid_t start(const ChildCommand& command, const std::array<MemoryFile, 3>& streams) {
    auto words = pointers_to(command.words);
    words.push_back(nullptr);
    auto environment = pointers_to(command.environment);
    for (char** variable = environ; *variable != nullptr; ++variable) environment.push_back(*variable);
    environment.push_back(nullptr);

    const pid_t child = fork();
    if (child < 0) throw RunError("the system cannot start another process");
    if (child > 0) return child;
    setsid();
    // If we are killed, the launcher is told, and ends its ranks.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    for (int stream = 0; stream < 3; ++stream) dup2(streams[stream].descriptor(), stream);
    execvpe(words.front(), words.data(), environment.data());
    _exit(not_started);
}

/// It stays unreaped, so that its number cannot pass to another process.
bool ends_within(pid_t child, double seconds, const std::stop_token& stop) {
    for (const Stopwatch watch; watch.seconds() < seconds && !stop.stop_requested();) {
        siginfo_t info{};
        if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == child) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(watch.seconds() < 0.1 ? 2 : 20));
    }
    return false;
}

void kill_session(pid_t leader) {
    kill(leader, SIGKILL);
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto process = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        if (process > 0 && getsid(process) == leader) kill(process, SIGKILL);
    }
}

}  // namespace

MemoryFile::MemoryFile(const std::string& contents) : descriptor_(memfd_create("isoscope", MFD_CLOEXEC)) {
    if (descriptor_ < 0 || pwrite(descriptor_, contents.data(), contents.size(), 0) != std::ssize(contents))
        throw RunError("cannot make a file in memory");
}

MemoryFile::~MemoryFile() {
    close(descriptor_);
}

std::string MemoryFile::path() const {
    return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
}

std::string MemoryFile::contents() const {
    return (std::ostringstream() << std::ifstream(path()).rdbuf()).str();
}

ChildResult run_child(const ChildCommand& command, const std::stop_token& stop) {
    const std::array<MemoryFile, 3> streams{MemoryFile(command.input), MemoryFile(), MemoryFile()};
    const pid_t child = start(command, streams);
    const bool ended = ends_within(child, command.limit_seconds, stop);
    if (!ended) {
        // Only the launcher can reach ranks on other hosts.
        kill(child, SIGTERM);
        ends_within(child, grace_seconds, {});
    }
    kill_session(child);
    int status = 0;
    waitpid(child, &status, 0);
    if (!ended && stop.stop_requested()) throw Cancelled();

    ChildResult result{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), !ended, streams[1].contents(),
                       streams[2].contents()};
    if (result.status == not_started && result.errors.empty())
        throw Unrunnable(fmt::format("there is no program '{}' to run", command.words.front()));
    return result;
}

}  // namespace isoscope
