// A stand-in for a GPU. It computes on one CPU thread, and can be made slow, wrong or broken.
#pragma once

#include "core/device/host.hpp"
#include "core/measure/measure_point.hpp"
#include "core/query/measure.hpp"
#include "core/space/sweep_request.hpp"

namespace isoscope::test {

struct Behaviour {
    /// It sleeps this long for each unit, and before its first.
    double unit_seconds = 0;
    double start_seconds = 0;
    /// It throws in this run, counted from 1.
    int failing_run = 0;
    bool skips_work = false;
    int sms = 0;
    /// Stands between the device and its executor.
    std::function<std::unique_ptr<Executor>(std::unique_ptr<Executor>, const Job&)> wrap = {};
};

/// They become cuda:0, cuda:1 and so on.
void provide_test_devices(Host& host, const std::vector<Behaviour>& behaviours);

/// Few samples, for tests of everything but time.
inline const MeasureOptions brief{{.budget_seconds = 0.005, .busy_limit = 1}};

Task task_of(const SweepRequest& request);

}  // namespace isoscope::test
