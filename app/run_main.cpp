#include "app/run_main.hpp"

#include <csignal>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/table.hpp"
#include "core/base/version.hpp"

namespace isoscope {

namespace {

/// Each command and its options, from which the Python package's functions are made.
Table declarations_of(const CLI::App& app) {
    Table table{.columns = {"command", "purpose", "option", "help", "type", "is_positional", "is_flag", "is_required",
                            "repeats"}};
    for (const CLI::App* command : app.get_subcommands({})) {
        for (const CLI::Option* option : command->get_options()) {
            for (const std::string& name :
                 option->get_positional() ? Names{option->get_name()} : option->get_lnames()) {
                if (option != command->get_help_ptr())
                    table.rows.push_back({command->get_name(), command->get_description(), name,
                                          option->get_description(), option->get_type_name(), option->get_positional(),
                                          option->get_expected_max() == 0, option->get_required(),
                                          option->get_expected_max() > 1});
            }
        }
    }
    return table;
}

}  // namespace

int run_main(CLI::App& app, int argc, char** argv, const std::function<int()>& work) {
    const auto fail = [&](const std::exception& error, int status) {
        fmt::print(stderr, "{}: {}\n", app.get_name(), error.what());
        return status;
    };
    try {
        app.set_version_flag("--version", "Isoscope " + version());
        const bool is_describing = argc == 2 && argv[1] == std::string_view("--declarations");
        is_describing ? fmt::print("{}", to_json(declarations_of(app))) : app.parse(argc, argv);
        const int status = is_describing ? 0 : work();
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw RunError("cannot write the results to standard output");
        return status;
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
