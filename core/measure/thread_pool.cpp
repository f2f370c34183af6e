#include "core/measure/thread_pool.hpp"

#include <optional>
#include <utility>

#include "core/device/topology.hpp"

namespace isoscope {
namespace {

template <class Condition>
void spin_until(Condition holds) {
    // Yielding now and then lets more threads than cores make progress.
    for (unsigned turn = 1; !holds(); ++turn) {
        if (turn % 256 == 0) std::this_thread::yield();
#if defined(__x86_64__)
        __builtin_ia32_pause();
#endif
    }
}

}  // namespace

ThreadPool::ThreadPool(const std::vector<int>& cores, std::function<void(std::size_t)> task) : task_(std::move(task)) {
    try {
        for (std::size_t lane = 1; lane < cores.size(); ++lane)
            threads_.emplace_back(&ThreadPool::serve, this, lane, cores[lane]);
    } catch (...) {
        announce(State::leaving);
        throw;
    }
}

ThreadPool::~ThreadPool() {
    announce(State::leaving);
}

void ThreadPool::announce(State state) {
    state_ = state;
    state_.notify_all();
}

void ThreadPool::wake() {
    announce(State::awake);
    spin_until([&] { return spinning_ == threads_.size(); });
}

void ThreadPool::rest() {
    announce(State::resting);
    spin_until([&] { return spinning_ == 0; });
}

void ThreadPool::run() {
    pending_.store(threads_.size(), std::memory_order_relaxed);
    round_.fetch_add(1, std::memory_order_release);
    attempt([&] { task_(0); });
    spin_until([&] { return pending_.load(std::memory_order_acquire) == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (...) {
        const std::scoped_lock lock(failure_mutex_);
        if (!failure_) failure_ = std::current_exception();
    }
}

void ThreadPool::serve(std::size_t lane, int core) {
    std::optional<CoreBinding> binding;
    attempt([&] { binding.emplace(core, 1, CoreBinding::Scope::thread); });
    for (unsigned done = 0;;) {
        state_.wait(State::resting);
        if (state_ == State::leaving) return;
        ++spinning_;
        while (true) {
            spin_until([&] { return round_.load(std::memory_order_acquire) != done || state_ != State::awake; });
            if (round_.load(std::memory_order_acquire) == done) break;
            ++done;
            attempt([&] { task_(lane); });
            pending_.fetch_sub(1, std::memory_order_release);
        }
        --spinning_;
    }
}

}  // namespace isoscope
