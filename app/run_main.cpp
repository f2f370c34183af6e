#include "app/run_main.hpp"

#include <csignal>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/version.hpp"

namespace isoscope {

int run_main(CLI::App& app, int argc, char** argv, const std::function<int()>& work) {
    const auto fail = [&](const std::exception& error, int status) {
        fmt::print(stderr, "{}: {}\n", app.get_name(), error.what());
        return status;
    };
    try {
        app.set_version_flag("--version", "Isoscope " + version());
        app.parse(argc, argv);
        return work();
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_bad_input;
    } catch (const InputError& error) {
        return fail(error, exit_bad_input);
    } catch (const Cancelled& error) {
        return fail(error, exit_interrupted);
    } catch (const std::exception& error) {
        return fail(error, exit_failed);
    }
}

Interruption::Interruption() {
    // A thread waits for the signals, because a handler could not safely run the stop callbacks.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    listener_ = std::jthread([this, signals](const std::stop_token& finished) {
        const std::stop_callback wake(finished, [self = pthread_self()] { pthread_kill(self, SIGINT); });
        int signal = 0;
        if (sigwait(&signals, &signal) != 0 || finished.stop_requested()) return;
        source_.request_stop();
        // A library call cannot be interrupted, and need not be waited for: all that was finished is stored.
        const timespec patience{.tv_nsec = 800'000'000};
        sigtimedwait(&signals, nullptr, &patience);
        if (finished.stop_requested()) return;
        std::fputs("\ninterrupted: every finished visit is kept, and the same command resumes\n", stderr);
        std::_Exit(exit_interrupted);
    });
}

}  // namespace isoscope
