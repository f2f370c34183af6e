#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace isoscope {

/// Wakes early when asked to stop.
inline void sleep_for(double seconds, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds), [] { return false; });
}

}  // namespace isoscope
