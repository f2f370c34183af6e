// Hands work out to one thread of a device, piece by piece: its own units, then those that others have not reached.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>

#include "core/base/stopwatch.hpp"
#include "core/workload/problem.hpp"

namespace isoscope {

/// The units that one thread starts with. It gets the same ones in every run, so its caches stay its own.
struct alignas(128) Slice {
    std::atomic<std::int64_t> next = 0;
    std::int64_t first = 0;
    std::int64_t end = 0;
};

struct WorkSource {
    Slice* slice = nullptr;
    /// Its last units are left alone, because its owner would finish them before this thread could.
    std::int64_t spared = 0;
    /// It is another device's.
    bool is_of_other_device = false;
};

class WorkFeed {
public:
    /// `is_alone` says that no other thread takes from these sources.
    WorkFeed(std::span<const WorkSource> sources, std::int64_t piece, bool is_alone, const std::atomic<bool>& halt,
             std::size_t phase = 0, std::size_t lane = 0)
        : sources_(sources), piece_(piece), is_alone_(is_alone), halt_(halt), phase_(phase), lane_(lane) {}

    /// Which of the executor's phases the units are of.
    std::size_t phase() const { return phase_; }
    /// Which of the executor's threads it feeds.
    std::size_t lane() const { return lane_; }

    /// At most a piece. An empty range means that the work is done or abandoned.
    Range take() {
        for (; !sources_.empty() && !halt_.load(std::memory_order_relaxed); sources_ = sources_.subspan(1)) {
            const auto& [slice, spared, is_of_other_device] = sources_.front();
            std::int64_t first = slice->next.load(std::memory_order_relaxed);
            const std::int64_t wanted = std::min(piece_, slice->end - spared - first);
            if (wanted <= 0) continue;
            // A lone thread spares itself the locked instruction, which shows in a transform of a microsecond.
            if (is_alone_) {
                slice->next.store(first + wanted, std::memory_order_relaxed);
            } else {
                first = slice->next.fetch_add(wanted, std::memory_order_relaxed);
            }
            if (first >= slice->end) continue;
            if (is_of_other_device && !since_first_theft_) since_first_theft_.emplace();
            const Range range{first, std::min(wanted, slice->end - first)};
            taken_ += range.count;
            return range;
        }
        return {};
    }

    bool has_own_work() const {
        return std::ranges::any_of(sources_, [](const WorkSource& source) {
            return !source.is_of_other_device && source.slice->next.load(std::memory_order_relaxed) < source.slice->end;
        });
    }
    /// For work that is long, and does not divide.
    bool is_halted() const { return halt_.load(std::memory_order_relaxed); }
    std::int64_t taken() const { return taken_; }
    /// Since it first took another device's work; 0 if it has not.
    double stealing_seconds() const { return since_first_theft_ ? since_first_theft_->seconds() : 0; }

private:
    std::span<const WorkSource> sources_;
    std::int64_t piece_;
    bool is_alone_;
    const std::atomic<bool>& halt_;
    std::size_t phase_;
    std::size_t lane_;
    std::int64_t taken_ = 0;
    std::optional<Stopwatch> since_first_theft_;
};

}  // namespace isoscope
