// Prints figures beside their targets, and remembers whether all were met.
#pragma once

#include "core/measure/trial.hpp"
#include "core/space/sweep_request.hpp"

namespace isoscope::bench {

class Report {
public:
    void at_least(const std::string& what, double value, double target, const std::string& detail = {});
    void at_most(const std::string& what, double value, double target, const std::string& detail = {});
    /// A figure that has no target.
    static void note(const std::string& what, double value, const std::string& detail = {});
    bool all_met() const { return all_met_; }

private:
    bool all_met_ = true;
};

/// A benchmark's `main`: 0 if every target is met.
int run(const std::function<void(Report&)>& benchmark) noexcept;

using Timer = std::function<double(std::int64_t repeats)>;
/// Each one's median seconds, from taking turns for that long in all.
std::vector<double> side_by_side(const std::vector<Timer>& timers, double seconds);

/// The one point that a request names.
Task task_of(const SweepRequest& request);

}  // namespace isoscope::bench
