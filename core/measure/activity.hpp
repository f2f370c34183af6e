// The program's own other work, such as drawing. The sampler waits for it to end, and retakes samples that it touched.
#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/base/stopwatch.hpp"

namespace isoscope {

class Activity {
public:
    /// Busy for as long as one of these lives, on any thread.
    class Scope {
    public:
        explicit Scope(Activity& activity);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        Activity& activity_;
    };

    /// All the busy time so far.
    double busy_seconds() const;
    /// Gives up after a second, so that a restless window cannot stall a sweep.
    void wait_until_idle(const std::stop_token& stop) const;

private:
    mutable std::mutex mutex_;
    mutable std::condition_variable_any idle_;
    int scopes_ = 0;
    double earlier_seconds_ = 0;
    Stopwatch busy_watch_;
};

}  // namespace isoscope
