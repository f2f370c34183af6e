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

/// A valid point that this machine cannot run. It is skipped, which is no failure.
struct Unrunnable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace isoscope
