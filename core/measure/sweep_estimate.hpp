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

/// Corrects an estimate by how long the visits have really taken, and by how many met a busy machine.
class SweepClock {
public:
    SweepClock(const SweepEstimate& estimate, const VisitSchedule& schedule);

    /// Takes in a visit that the schedule knows of. Its seconds include the pause after it.
    void visited(std::size_t task, double seconds, bool was_busy);
    double seconds_left() const;

private:
    std::vector<double> task_seconds_;
    const VisitSchedule& schedule_;
    std::vector<VisitsOwed> owed_;
    /// The estimated seconds of one visit to all the tasks that are in each state.
    std::map<VisitsOwed, double> seconds_by_state_;
    double expected_so_far_ = 0;
    double actual_so_far_ = 0;
    double visits_ = 0;
    double busy_visits_ = 0;
};

}  // namespace isoscope
