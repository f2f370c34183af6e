// Hands a device's share out to its threads, piece by piece.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>

#include "core/workload/problem.hpp"

namespace isoscope {

/// The units that one thread starts with. It gets the same ones in every run, so its caches stay its own.
struct alignas(128) Slice {
    std::atomic<std::int64_t> next = 0;
    std::int64_t first = 0;
    std::int64_t end = 0;
};

class WorkFeed {
public:
    WorkFeed(std::span<Slice> slices, std::size_t own, const std::atomic<bool>& halt)
        : slices_(slices), current_(own), unvisited_(slices.size()), halt_(halt) {}

    /// Up to `wanted` units: the thread's own, then those that a slower thread has not reached. An empty range means
    /// that the work is done or abandoned.
    Range take(std::int64_t wanted) {
        while (unvisited_ > 0 && !halt_.load(std::memory_order_relaxed)) {
            Slice& slice = slices_[current_];
            if (std::int64_t first = slice.next.load(std::memory_order_relaxed); first < slice.end) {
                // A lone thread spares itself the locked instruction, which shows in a transform of a microsecond.
                if (slices_.size() == 1) {
                    slice.next.store(first + wanted, std::memory_order_relaxed);
                } else {
                    first = slice.next.fetch_add(wanted, std::memory_order_relaxed);
                }
                if (first < slice.end) return {first, std::min(wanted, slice.end - first)};
            }
            --unvisited_;
            current_ = current_ + 1 == slices_.size() ? 0 : current_ + 1;
        }
        return {};
    }

private:
    std::span<Slice> slices_;
    std::size_t current_;
    std::size_t unvisited_;
    const std::atomic<bool>& halt_;
};

}  // namespace isoscope
