// How long a sweep will take and how much memory it needs, before it starts and as it goes.
#pragma once

#include "core/measure/sweep.hpp"

namespace isoscope {

struct SweepEstimate {
    /// Roughly, for the mean visit to each task; 0 for one that will not run.
    std::vector<double> task_seconds;
    double seconds = 0;
    /// The most that one point needs, among those that fit.
    double peak_bytes = 0;
    std::size_t already_measured = 0;
    std::size_t beyond_memory = 0;
};

/// The points that a system has in a snapshot.
std::map<Task, const Point*> points_by_task(const Snapshot& known, const std::string& system);

/// Speeds come from the points that `system` has in `known`, and from round figures where it has none.
SweepEstimate estimate_sweep(std::span<const Task> tasks, const SweepOptions& sweep, const Snapshot& known,
                             const std::string& system);

/// Corrects an estimate by how the finished tasks really went.
class SweepClock {
public:
    explicit SweepClock(const SweepEstimate& estimate)
        : task_seconds_(estimate.task_seconds), remaining_(estimate.seconds) {}

    void finished(std::size_t task, double seconds);
    double seconds_left() const;

private:
    std::vector<double> task_seconds_;
    double remaining_;
    double expected_so_far_ = 0;
    double actual_so_far_ = 0;
};

}  // namespace isoscope
