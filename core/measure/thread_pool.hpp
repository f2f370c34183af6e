// Threads that start one task together, many times over, at the cost of a few cache lines a start.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace isoscope {

class ThreadPool {
public:
    /// Lane 0 is whoever calls `run`. Each other lane gets a thread, bound to its entry of `cores`.
    ThreadPool(const std::vector<int>& cores, std::function<void(std::size_t lane)> task);
    ~ThreadPool();

    /// Returns once every thread is spinning, so that no run pays for waking them.
    void wake();
    /// Lets the threads sleep.
    void rest();
    /// Runs the task on every lane of a team that is awake. Rethrows the first exception once all have finished.
    void run();

private:
    enum class State { resting, awake, leaving };

    void serve(std::size_t lane, int core);
    void attempt(const std::function<void()>& action);
    void announce(State state);

    std::function<void(std::size_t)> task_;
    alignas(128) std::atomic<State> state_ = State::resting;
    std::atomic<unsigned> round_ = 0;
    alignas(128) std::atomic<std::size_t> pending_ = 0;
    std::atomic<std::size_t> spinning_ = 0;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    std::vector<std::jthread> threads_;
};

}  // namespace isoscope
