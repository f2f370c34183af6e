#include "core/device/program/spawn.hpp"

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/device/host.hpp"
#include "core/device/topology.hpp"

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

pid_t start_helper(const SpawnOrder& order, Pipes& pipes) {
    Names words = order.words;
    words.insert(words.begin(), install_prefix() / "lib" / "isoscope" / "isoscope-spawn");
    Names environment;
    for (const auto& [name, value] : order.environment) environment.push_back(name + "=" + value);
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (!order.environment.contains({*variable, std::strcspn(*variable, "=")})) environment.emplace_back(*variable);
    }
    std::optional<CoreBinding> binding;
    if (order.cores > 0) binding.emplace(0, order.cores, CoreBinding::Scope::thread);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int k = 0; k < 3; ++k) posix_spawn_file_actions_adddup2(&actions, pipes[k].ends[1], k + 1);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    if (!order.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, order.folder.c_str());
    // Ctrl-C must reach only us, who then end the run in good order.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    pid_t helper = 0;
    const int error = posix_spawn(&helper, words.front().c_str(), &actions, &attributes, c_strings(words).data(),
                                  c_strings(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw RunError(fmt::format("nothing can be started in '{}': {}", order.folder, std::strerror(error)));
    for (Pipe& pipe : pipes) close(std::exchange(pipe.ends[1], -1));
    return helper;
}

}  // namespace

SpawnReport spawn(const SpawnOrder& order, const OutputSink& sink, const std::stop_token& stop) {
    Pipes pipes;
    const pid_t helper = start_helper(order, pipes);
    std::array<pollfd, 3> watched{};
    for (std::size_t k = 0; k < pipes.size(); ++k) watched[k] = {pipes[k].ends[0], POLLIN, 0};
    std::string report_bytes;
    std::vector<char> buffer(1 << 16);
    bool is_ended_by_us = false;
    for (const Stopwatch watch;;) {
        // Once the helper is gone, only what the pipes already hold is left.
        const bool is_over = watched.back().fd < 0;
        if (!is_over && !is_ended_by_us && (stop.stop_requested() || watch.seconds() > order.limit_seconds))
            is_ended_by_us = kill(helper, SIGTERM) == 0;
        if (poll(watched.data(), watched.size(), is_over ? 0 : 100) == 0 && is_over) break;
        for (std::size_t k = 0; k < watched.size(); ++k) {
            if (watched[k].fd < 0 || watched[k].revents == 0) continue;
            const ssize_t count = read(watched[k].fd, buffer.data(), buffer.size());
            if (count <= 0) {
                watched[k].fd = -1;
            } else if (k + 1 == watched.size()) {
                report_bytes.append(buffer.data(), count);
            } else {
                sink(k, {buffer.data(), static_cast<std::size_t>(count)});
            }
        }
    }
    waitpid(helper, nullptr, 0);
    // A batch queue signals the program too, which may then end early as if all were well.
    if (stop.stop_requested()) throw Cancelled();
    if (is_ended_by_us)
        throw RunError(fmt::format("it did not finish within {:g} s, and was stopped; --run-limit gives it longer",
                                   order.limit_seconds));
    SpawnReport report;
    if (report_bytes.size() != sizeof report) throw RunError("the process that timed it was killed");
    std::memcpy(&report, report_bytes.data(), sizeof report);
    if (report.start_error != 0)
        throw RunError(
            fmt::format("'{}' cannot be started: {}", order.words.front(), std::strerror(report.start_error)));
    return report;
}

}  // namespace isoscope
