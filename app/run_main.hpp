// What both programs do around their work: parse the command line, and turn what is thrown into an exit status.
#pragma once

#include <functional>
#include <stop_token>
#include <thread>

namespace CLI {
class App;
}

namespace isoscope {

inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_interrupted = 130;

/// Parses, then calls `work` for the exit status.
int run_main(CLI::App& app, int argc, char** argv, const std::function<int()>& work);

/// While it lives, Ctrl-C and SIGTERM ask for a stop, and end the program if that takes most of a second, or at a
/// second signal. Create it before any thread is started.
class Interruption {
public:
    Interruption();
    std::stop_token token() const { return source_.get_token(); }

private:
    std::stop_source source_;
    std::jthread listener_;
};

}  // namespace isoscope
