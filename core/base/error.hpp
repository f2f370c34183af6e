// The ways in which work ends early. Each message names the cause and is fit to show to the user.
#pragma once

#include <stdexcept>

namespace isoscope {

/// Bad usage or a bad file: exit status 2.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Valid work that went wrong: it fails one point, or the job with exit status 1.
struct RunError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A run's output is not the reference's, or a user's program went wrong. Its point's earlier times are void too.
struct WrongResult : RunError {
    using RunError::RunError;
};

/// A valid point that this machine cannot run. It is skipped, which is no failure.
struct Unrunnable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Other programs took so much of our cores that a timing cannot be trusted. The work is worth trying again.
struct MachineBusy : RunError {
    using RunError::RunError;
};

struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace isoscope
