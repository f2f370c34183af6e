#include "core/measure/visit.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace isoscope {

Visit sample_run(PreparedRun& run, bool checks, const SamplingRule& rule, const std::stop_token& stop,
                 const Activity* activity) {
    Point point;
    const Timeable subject = run.start(checks, point);
    const Sampling sampling = collect_samples(subject, rule, stop, activity);
    point.time = summarise(sampling.samples);
    point.stopped_by = sampling.stopped_by;
    point.oversubscribed = subject.is_oversubscribed;
    if (sampling.busy_share) point.readings.set(reading::busy_share, *sampling.busy_share);
    run.describe(point, sampling);
    if (sampling.disturbed > 0)
        point.add_note(fmt::format("the window was busy during {} samples", sampling.disturbed));
    return {point, sampling.samples};
}

Visit outcome_of(const Task& task, Origin origin, const std::function<Visit()>& visit) {
    Visit result;
    try {
        result = visit();
    } catch (const Unrunnable& reason) {
        result.point = {.status = Status::skipped, .reason = reason.what()};
    } catch (const WrongResult& reason) {
        result.point = {.status = Status::failed, .reason = reason.what(), .stopped_by = stopped_by_wrong_run};
    } catch (const MachineBusy& reason) {
        result.point = {.status = Status::failed, .reason = reason.what(), .stopped_by = stopped_by_busy_machine};
    }
    result.point.problem = task.problem;
    result.point.setup = task.setup;
    result.point.origin = origin;
    result.point.measured_at = utc_now();
    return result;
}

}  // namespace isoscope
