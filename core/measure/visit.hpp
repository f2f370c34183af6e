// One visit to a point: set it up, check its result, sample it, and describe it. Threads, GPUs, hybrids and MPI ranks
// all go through this routine.
#pragma once

#include "core/measure/sampler.hpp"

namespace isoscope {

/// A point that is set up, and ready to run many times.
class PreparedRun {
public:
    virtual ~PreparedRun() = default;
    /// Makes the first run, unless there is no need. With `checks`, it gives the point its error, or throws
    /// WrongResult.
    virtual Timeable start(bool checks, Point& point) = 0;
    /// Adds the readings and notes that are known once the point has its time.
    virtual void describe(Point& point, const Sampling& sampling) = 0;
};

Visit sample_run(PreparedRun& run, bool checks, const SamplingRule& rule, const std::stop_token& stop = {},
                 const Activity* activity = nullptr);

/// The outcome of `visit`, as a point of that task. What cannot run, is wrong or meets a busy machine comes back with a
/// status and a reason, and no time. Other errors pass through.
Visit outcome_of(const Task& task, Origin origin, const std::function<Visit()>& visit);

}  // namespace isoscope
