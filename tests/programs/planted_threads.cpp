// Each case takes 200 ms on one thread, and has known losses on two.
#include <atomic>
#include <barrier>
#include <condition_variable>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "work.h"

namespace {

const int threads = std::atoi(std::getenv("OMP_NUM_THREADS"));

void on_all(const auto& task) {
    std::vector<std::thread> all;
    for (int k = 1; k < threads; ++k) all.emplace_back(task, k);
    task(0);
    for (std::thread& one : all) one.join();
}

/// 160 ms in all, of which one of two threads has three quarters.
void uneven_share(int thread, int turn, int turns) {
    for (int i = thread; i < 2; i += threads) work((i == turn % 2 ? 120.0 : 40.0) / turns);
}

/// The first thread does 10 ms alone before each turn, and takes part in it.
void run_pool() {
    std::mutex mutex;
    std::condition_variable changed;
    int begun = 0;
    int done = 0;
    on_all([&](int thread) {
        for (int turn = 0; turn < 4; ++turn) {
            if (thread == 0) work(10);
            std::unique_lock lock(mutex);
            if (thread == 0) ++begun, changed.notify_all();
            changed.wait(lock, [&] { return begun > turn; });
            lock.unlock();
            uneven_share(thread, turn, 4);
            lock.lock();
            ++done, changed.notify_all();
            if (thread == 0) changed.wait(lock, [&] { return done == threads * begun; });
        }
    });
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    IS("pool") ? run_pool() : work(40);
    if (IS("join")) {
        on_all([](int thread) { uneven_share(thread, 0, 2); });
        on_all([](int thread) { uneven_share(thread, 1, 2); });
    } else if (IS("barrier")) {
        std::barrier meeting(threads);
        on_all([&](int thread) {
            for (int turn = 0; turn < 8; ++turn) {
                uneven_share(thread, turn, 8);
                meeting.arrive_and_wait();
            }
        });
    } else if (IS("futures")) {
        std::vector<std::future<void>> results;
        for (int k = 0; k < threads; ++k) results.push_back(std::async(std::launch::async, uneven_share, k, 0, 1));
        for (auto& result : results) result.get();
    } else if (IS("mutex")) {
        std::mutex mutex;
        on_all([&](int) {
            for (int i = 0; i < 32 / threads; ++i) {
                work(1);
                const std::scoped_lock lock(mutex);
                work(4);
            }
        });
    } else if (IS("spin")) {
        std::atomic<int> finished = 0;
        on_all([&](int thread) {
            uneven_share(thread, 0, 1);
            for (++finished; finished < threads;) std::this_thread::yield();
        });
    }
}
