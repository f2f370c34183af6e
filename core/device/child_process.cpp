#include "core/device/child_process.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/base/stopwatch.hpp"
#include "core/device/host.hpp"
#include "core/device/spawn_report.hpp"

namespace isoscope {
namespace {

struct Pipe {
    Pipe() {
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw RunError("the system cannot open another pipe");
        // A program that prints much should not have to wait for us.
        fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        for (const int end : ends) close(end);
    }

    std::array<int, 2> ends{};
};

/// The output, the errors and the report.
using Pipes = std::array<Pipe, 3>;

std::vector<char*> c_strings(Names& texts) {
    std::vector<char*> pointers;
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

Names environment_of(const ChildCommand& command) {
    Facts variables = command.environment;
    for (const auto& variable : own_variables()) {
        if (std::ranges::none_of(command.dropped,
                                 [&](const std::string& start) { return variable.first.starts_with(start); }))
            variables.insert(variable);
    }
    Names entries;
    for (const auto& [name, value] : variables) entries.push_back(name + "=" + value);
    return entries;
}

pid_t start_helper(const ChildCommand& command, const std::string& input, Pipes& pipes) {
    Names words = command.words;
    words.insert(words.begin(), {helper_file("isoscope-spawn"), "watch"});
    Names environment = environment_of(command);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int k = 0; k < 3; ++k) posix_spawn_file_actions_adddup2(&actions, pipes[k].ends[1], k + 1);
    posix_spawn_file_actions_addopen(&actions, 0, input.c_str(), O_RDONLY, 0);
    if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
    // Ctrl-C must reach only us, who then end the run in good order.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    pid_t helper = 0;
    const int error = posix_spawn(&helper, words.front().c_str(), &actions, &attributes, c_strings(words).data(),
                                  c_strings(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw RunError(fmt::format("{} cannot be started{}: {}", words.front(),
                                   command.folder.empty() ? "" : " in '" + command.folder + "'", std::strerror(error)));
    for (Pipe& pipe : pipes) close(std::exchange(pipe.ends[1], -1));
    return helper;
}

}  // namespace

std::filesystem::path helper_file(const char* name) {
    return install_prefix() / "lib" / "isoscope" / name;
}

std::filesystem::path find_on_path(const std::string& name, const std::filesystem::path& folder) {
    for (const std::string& entry : split(own_variables()["PATH"], ':')) {
        if (std::error_code ignored; is_regular_file(folder / entry / name, ignored)) return folder / entry / name;
    }
    return {};
}

Facts own_variables() {
    Facts variables;
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (const char* equals = std::strchr(*variable, '='))
            variables.try_emplace(std::string(*variable, equals - *variable), equals + 1);
    }
    return variables;
}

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

ChildResult run_child(const ChildCommand& command, const std::stop_token& stop) {
    const MemoryFile input(command.input);
    Pipes pipes;
    const pid_t helper = start_helper(command,
                                      !command.input.empty()       ? input.path()
                                      : command.input_file.empty() ? "/dev/null"
                                                                   : command.input_file,
                                      pipes);
    std::array<pollfd, 3> watched{};
    for (std::size_t k = 0; k < pipes.size(); ++k) watched[k] = {pipes[k].ends[0], POLLIN, 0};

    std::array<std::string, 3> received;
    std::vector<char> buffer(1 << 16);
    bool is_ended_by_us = false;
    for (const Stopwatch watch;;) {
        // Once the helper is gone, only what the pipes already hold is left.
        const bool is_over = watched.back().fd < 0;
        if (!is_over && !is_ended_by_us && (stop.stop_requested() || watch.seconds() > command.limit_seconds))
            is_ended_by_us = kill(helper, SIGTERM) == 0;
        if (poll(watched.data(), watched.size(), is_over ? 0 : watch.seconds() < 0.1 ? 20 : 100) == 0 && is_over) break;
        for (std::size_t k = 0; k < watched.size(); ++k) {
            if (watched[k].fd < 0 || watched[k].revents == 0) continue;
            const ssize_t count = read(watched[k].fd, buffer.data(), buffer.size());
            if (count <= 0) {
                watched[k].fd = -1;
            } else if (command.sink && k + 1 < watched.size()) {
                command.sink(k, {buffer.data(), static_cast<std::size_t>(count)});
            } else {
                received[k].append(buffer.data(), count);
            }
        }
    }
    waitpid(helper, nullptr, 0);
    // A batch queue signals the program too, which may then end early as if all were well.
    if (stop.stop_requested()) throw Cancelled();
    SpawnReport report{.status = SIGKILL};
    if (received[2].size() == sizeof report) std::memcpy(&report, received[2].data(), sizeof report);
    if (report.start_error != 0)
        throw Unrunnable(fmt::format("there is no program '{}' to run", command.words.front()));
    return {WIFEXITED(report.status) ? WEXITSTATUS(report.status) : 128 + WTERMSIG(report.status), is_ended_by_us,
            std::move(received[0]), std::move(received[1]), report.seconds};
}

}  // namespace isoscope
